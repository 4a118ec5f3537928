"""The API's OpenAPI description, made from the questions' declarations and their answers' types."""

from importlib.metadata import version
from typing import Any, get_type_hints

import msgspec

from verblattice.records.answers import Failure, Health
from verblattice.web.answers import CSV, JSON
from verblattice.web.parameters import PARAMETERS
from verblattice.web.questions import QUESTIONS

Object = dict[str, Any]

_FAILURES = {
    "400": "The question cannot be answered as it stands.",
    "404": "The store has nothing on the verb.",
    "500": "The answer failed.",
}
_PROBES = {
    "/metrics": "Prometheus's metrics.",
    "/healthz": "Whether the daemon's loop still turns.",
    "/readyz": "Whether the daemon is ready, and if not, why.",
}


def description() -> Object:
    types = [get_type_hints(question.answer)["return"] for question in QUESTIONS.values()]
    (failure, health, *schemas), components = msgspec.json.schema_components(
        [Failure, Health, *types], ref_template="#/components/schemas/{name}"
    )
    operations = {
        f"/api/{name}": _operation(name, schema, failure)
        for name, schema in zip(QUESTIONS, schemas, strict=True)
    }
    operations["/api/health"] = _plain("Whether the daemon is well, in sentences.", health)
    operations["/api/openapi.json"] = _plain("This description.", {"type": "object"})
    for path, summary in _PROBES.items():
        responses = {"200": {"description": "All is well."}}
        responses |= {} if path == "/metrics" else {"503": {"description": "It is not."}}
        operations[path] = {"summary": f"{summary} Only a daemon has it.", "responses": responses}
    return {
        "openapi": "3.1.0",
        "info": {"title": "verblattice", "version": version("verblattice")},
        "paths": {path: {"get": operation} for path, operation in operations.items()},
        "components": {"schemas": components},
    }


def _operation(name: str, schema: Object, failure: Object) -> Object:
    question = QUESTIONS[name]
    operation = _plain(question.answer.__doc__ or "", schema)
    if question.sheet:
        operation["responses"]["200"]["content"][CSV] = {"schema": {"type": "string"}}
    operation["responses"] |= {code: _response(why, failure) for code, why in _FAILURES.items()}
    parameters = [
        {"name": one, "in": "query", "required": one in question.required}
        | PARAMETERS[one]._asdict()
        for one in question.parameters
    ]
    return {"operationId": name, "parameters": parameters} | operation


def _plain(summary: str, schema: Object) -> Object:
    return {"summary": summary, "responses": {"200": _response("The answer.", schema)}}


def _response(text: str, schema: Object) -> Object:
    return {"description": text, "content": {JSON: {"schema": schema}}}
