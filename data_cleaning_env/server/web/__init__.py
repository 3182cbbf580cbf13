"""The page at /web."""

from data_cleaning_env.server.calls import Call, Reply, Route

_PAGE = (
    b'<!doctype html><title>Data Cleaning Environment</title><p>Play an episode from <a href="docs">the API docs</a>.'
)


async def page(call: Call) -> Reply:
    return Reply(_PAGE, media_type=b"text/html; charset=utf-8")


ROUTES = (Route("GET", "/web", page, documented=False),)
