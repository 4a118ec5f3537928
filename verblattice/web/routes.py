"""The page and the API, for the daemon and for `serve`."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from verblattice.processes import Helper
from verblattice.web.answers import QUESTIONS, Query, answer

LONGEST_PARAMETER = 8_000


class _Reader(ExitStack):
    """One helper process, started at the first question, and again if it dies."""

    def __init__(self, store: Path) -> None:
        super().__init__()
        self._store, self._lock = store.resolve(), threading.Lock()
        self._helper: Helper | None = None

    def ask(self, question: str, query: Query) -> Response:
        with self._lock:
            self._helper = self._helper or self.enter_context(Helper())
            try:
                self._helper.submit(answer, self._store, question, query)
                status, body = self._helper.result()
            except OSError as error:
                self._helper = None
                self.close()
                return JSONResponse({"error": str(error)}, 500)
        return Response(body, status, {"Cache-Control": "no-store"}, "application/json")


@contextmanager
def reader_routes(store: Path) -> Iterator[list[BaseRoute]]:
    def api(request: Request) -> Response:
        question, query = request.path_params["question"], request.query_params
        if question not in QUESTIONS:
            return JSONResponse({"error": f"the API has only {', '.join(QUESTIONS)}"}, 404)
        if any(len(value) > LONGEST_PARAMETER for _, value in query.multi_items()):
            return JSONResponse(
                {"error": f"a parameter is over {LONGEST_PARAMETER} characters"}, 400
            )
        return reader.ask(question, {name: query.getlist(name) for name in query})

    with _Reader(store) as reader:
        page = StaticFiles(directory=Path(__file__).parent / "static", html=True)
        yield [Route("/api/{question}", api), Mount("/", page)]
