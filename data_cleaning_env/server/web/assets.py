"""The page's static files. Each is a route of its own, so no request names a path on disk."""

from hashlib import sha256
from pathlib import Path

from data_cleaning_env.server.calls import Call, Reply, Route

STATIC = Path(__file__).with_name("static")
_TYPES = {".html": b"text/html", ".js": b"text/javascript", ".css": b"text/css", ".svg": b"image/svg+xml"}
# There is no frame-ancestors, because a Space shows the page in a frame on another site.
_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    b"base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
)
NO_SNIFFING = (b"x-content-type-options", b"nosniff")


def _route(path: str, suffix: str, body: bytes) -> Route:
    tag = f'"{sha256(body).hexdigest()[:16]}"'.encode()
    headers = [(b"etag", tag), (b"cache-control", b"no-cache"), (b"content-security-policy", _POLICY), NO_SNIFFING]
    whole = Reply(body, headers, 200, _TYPES[suffix] + b"; charset=utf-8")

    async def serve(call: Call) -> Reply:
        return whole._replace(body=b"", status=304) if tag in call.headers.get(b"if-none-match", b"") else whole

    return Route("GET", path, serve, documented=False)


_FILES = sorted(file for file in STATIC.iterdir() if file.suffix in _TYPES and file.suffix != ".html")
# Naming every module up front saves a round trip for each level of imports.
_PRELOADS = "".join(f'<link rel="modulepreload" href="web/{file.name}">' for file in _FILES if file.suffix == ".js")
_PAGE = (STATIC / "index.html").read_bytes().replace(b"<!-- modules -->", _PRELOADS.encode())

ROUTES = (
    # Links are relative, so that the page works under a proxy's path prefix.
    _route("/web", ".html", _PAGE),
    _route("/web/", ".html", _PAGE.replace(b'="web/', b'="./')),
    *(_route(f"/web/{file.name}", file.suffix, file.read_bytes()) for file in _FILES),
)
