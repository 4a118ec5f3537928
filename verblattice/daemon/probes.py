"""The routes that Prometheus and a supervisor call."""

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from verblattice.daemon.health import Health
from verblattice.pipeline.metrics import Metrics


def operator_routes(metrics: Metrics, health: Health) -> list[BaseRoute]:
    async def scrape(_: Request) -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    async def live(_: Request) -> Response:
        return JSONResponse({"alive": health.is_alive()}, 200 if health.is_alive() else 503)

    async def ready(_: Request) -> Response:
        troubles = health.troubles
        return JSONResponse({"ready": not troubles, "why": troubles}, 503 if troubles else 200)

    return [Route("/metrics", scrape), Route("/healthz", live), Route("/readyz", ready)]
