import signal
from contextlib import suppress

from verblattice.cli.options import DEFAULT_HTTP, Http, StorePath
from verblattice.cli.output import say


def serve(store: StorePath, http: Http = DEFAULT_HTTP) -> None:
    """Serve the page and the JSON API on a store. It only reads."""
    from verblattice.store.store import Store
    from verblattice.web.routes import reader_routes
    from verblattice.web.server import serving

    with Store(store):
        pass  # A mistyped name is refused now, rather than at the first request.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with reader_routes(store) as routes, serving(http, routes) as url, suppress(KeyboardInterrupt):
        say(f"Serving {url}. Ctrl-C ends it.")
        signal.pause()
