"""The page and the API, for the daemon and for `serve`."""

import asyncio
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import get_args

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from verblattice.processes import Helper
from verblattice.web.answers import QUESTIONS, Lane, answer, lane_of
from verblattice.web.parameters import Query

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
        self.callback(self._threads.shutdown, cancel_futures=True)

    async def ask(self, question: str, query: Query) -> Response:
        return await asyncio.wrap_future(self._threads.submit(self._ask, question, query))

    def _ask(self, question: str, query: Query) -> Response:
        try:
            helper = self._idle.pop()
        except IndexError:
            helper = self.enter_context(Helper())
        try:
            helper.submit(answer, self._store, question, query)
            status, body = helper.result()
        except OSError as error:
            helper.__exit__()
            return JSONResponse({"error": str(error)}, 500)
        self._idle.append(helper)
        return Response(body, status, {"Cache-Control": "no-store"}, "application/json")


@contextmanager
def reader_routes(store: Path) -> Iterator[list[BaseRoute]]:
    async def api(request: Request) -> Response:
        question, given = request.path_params["question"], request.query_params
        if question not in QUESTIONS:
            return JSONResponse({"error": f"the API has only {', '.join(QUESTIONS)}"}, 404)
        if any(len(value) > LONGEST_PARAMETER for _, value in given.multi_items()):
            return JSONResponse(
                {"error": f"a parameter is over {LONGEST_PARAMETER} characters"}, 400
            )
        query = Query({name: given.getlist(name) for name in given})
        return await lanes[lane_of(question, query)].ask(question, query)

    with ExitStack() as stack:
        lanes = {lane: stack.enter_context(_Lane(store)) for lane in get_args(Lane)}
        page = StaticFiles(directory=Path(__file__).parent / "static", html=True)
        yield [Route("/api/{question}", api), Mount("/", page)]
