"""The finder as a web page: one form, rendered on the server."""

import errno
import secrets
import socket
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlencode

from mrdojo.anagrams import advice
from mrdojo.anagrams.pairs import Query, Side
from mrdojo.anagrams.results import LAST_PAGE, search_nearest
from mrdojo.anagrams.store import open_index, read_totals
from mrdojo.errors import UserError, how_to_install
from mrdojo.job import words
from mrdojo.report.pages import render

try:
    import flask
    from waitress.server import create_server
except ModuleNotFoundError as missing:
    raise UserError(f"this needs {missing.name}. {how_to_install('web')}") from None


def serve(index: Path, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Serve until interrupted. `announce` gets the page's address once it can be opened."""
    with open_index(index) as database:
        read_totals(database)  # A bad index should stop the command, not the first visitor.
    with _listen(host, port) as listener:
        server = create_server(create_app(index), sockets=[listener])
        name = f"[{host}]" if ":" in host else host
        announce(f"http://{name}:{listener.getsockname()[1]}/")
        server.run()


def create_app(index: Path) -> flask.Flask:
    """The page. Each request opens the index afresh, so a rebuilt one is used at once."""
    app = flask.Flask(__name__, static_folder=None)

    @app.get("/")
    def finder() -> tuple[str, int]:
        asked = flask.request.args
        left, right = asked.get("left", ""), asked.get("right", "")
        wanted_page = asked.get("page", 1, type=int)
        totals = query = results = problem = None
        try:
            with open_index(index) as database:
                totals = read_totals(database)
            query = Query.parse(left, right)
            results = search_nearest(index, query, wanted_page)
        except UserError as error:
            problem = str(error)
        page = render(
            "finder.html",
            left=left,
            right=right,
            totals=totals,
            query=query,
            results=results,
            problem=problem,
            wanted_page=wanted_page,
            advice=advice,
            nonce=secrets.token_hex(16),
            last_page=LAST_PAGE,
            link=lambda **fields: "?" + urlencode(fields),
            pieces=_pieces,
        )
        return page, 200 if results else 400 if totals else 500

    return app


def _pieces(phrase: str, side: Side) -> list[tuple[str, bool]]:
    """A phrase cut at its spaces, and whether each piece was searched for."""
    wanted = set(side.words)
    return [(piece, not wanted.isdisjoint(words(piece))) for piece in phrase.split()]


def _listen(host: str, port: int) -> socket.socket:
    if not host:
        raise UserError("--host is empty; name an address, such as 127.0.0.1")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UserError(
                f"port {port} is in use. Name another with --port, or --port 0 for any free one."
            ) from None
        raise UserError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
