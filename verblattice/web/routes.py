"""The page and the API, for the daemon and for `serve`."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, get_args

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from verblattice.processes import Helper
from verblattice.records.answers import Health
from verblattice.web.answers import Answer, answer, failure
from verblattice.web.openapi import description
from verblattice.web.parameters import Query
from verblattice.web.questions import QUESTIONS, Lane, lane_of

LONGEST_PARAMETER = 8_000
HELPERS_IN_A_LANE = 2


class _Lane(ExitStack):
    """Helpers for questions of like cost, so that a slow one does not hold up a quick one.

    A helper is started only when all others are busy. The latest to answer is asked next, as it
    has the latest verbs at hand.
    """

    def __init__(self, store: Path) -> None:
        super().__init__()
        self._store, self._idle = store.resolve(), list[Helper]()
        self._threads = ThreadPoolExecutor(HELPERS_IN_A_LANE, "question")
        self._turns = asyncio.Semaphore(HELPERS_IN_A_LANE)
        self.callback(self._threads.shutdown, cancel_futures=True)

    async def ask(self, request: Request, name: str, query: Query) -> Answer:
        async with self._turns:
            # Someone who types, or clicks on, has stopped waiting for the earlier questions.
            if await request.is_disconnected():
                return failure(400, "the client has gone")
            return await asyncio.wrap_future(self._threads.submit(self._ask, name, query))

    def _ask(self, name: str, query: Query) -> Answer:
        try:
            helper = self._idle.pop()
        except IndexError:
            helper = self.enter_context(Helper())
        try:
            helper.submit(answer, self._store, name, query)
            found: Answer = helper.result()
        except OSError as error:
            helper.__exit__()
            return failure(500, str(error))
        self._idle.append(helper)
        return found


@contextmanager
def reader_routes(
    store: Path, encoder: Path | None, troubles: Callable[[], list[str]] | None = None
) -> Iterator[list[BaseRoute]]:
    """A daemon gives its `troubles`."""

    async def api(request: Request) -> Response:
        status, body, media_type = await answered(request, request.path_params["question"])
        return Response(body, status, {"Cache-Control": "no-store"}, media_type)

    async def answered(request: Request, name: str) -> Answer:
        if name == "health":
            health = Health(bool(troubles), troubles() if troubles else [])
            return Answer(200, msgspec.json.encode(health))
        if name == "openapi.json":
            return Answer(200, msgspec.json.encode(description()))
        if name not in QUESTIONS:
            return failure(404, f"the API has only {', '.join(QUESTIONS)}, health, openapi.json")
        given = request.query_params
        if any(len(value) > LONGEST_PARAMETER for _, value in given.multi_items()):
            return failure(400, f"a parameter is over {LONGEST_PARAMETER} characters")
        query = Query({one: given.getlist(one) for one in QUESTIONS[name].parameters}, encoder)
        return await lanes[lane_of(name, query)].ask(request, name, query)

    with ExitStack() as stack:
        lanes = {lane: stack.enter_context(_Lane(store)) for lane in get_args(Lane)}
        yield [Route("/api/{question}", api), Mount("/", _Page())]


class _Page(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=Path(__file__).parent / "static", html=True)

    def file_response(self, *arguments: Any, **options: Any) -> Response:
        """Browsers must ask each time, or after an upgrade they would mix old and new modules."""
        response = super().file_response(*arguments, **options)
        response.headers["Cache-Control"] = "no-cache"
        return response
