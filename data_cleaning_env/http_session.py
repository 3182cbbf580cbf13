"""A private HTTP session in plain dictionaries. It does not import OpenEnv, so it starts quickly."""

import json
import secrets
from collections.abc import Mapping
from contextlib import closing, suppress
from functools import cache
from typing import Any

import httpx
import orjson
from typing_extensions import Self

from data_cleaning_env.errors import BadRequest, Conflict, Refusal, ServerFull, TooLarge, clip

_REFUSALS = {refusal.status: refusal for refusal in (Refusal, BadRequest, TooLarge, Conflict, ServerFull)}
# Loading the certificates takes longer than a whole episode, so sessions share them.
_tls = cache(httpx.create_ssl_context)


class HttpSession:
    """A refused call raises the same errors as the environment does in process."""

    def __init__(
        self,
        base_url: str = "http://127.0.0.1:7860",
        *,
        timeout_s: float = 120,
        session_id: str | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        self.session_id = session_id or secrets.token_hex(16)
        self._started = False
        sent = {**(headers or {}), "X-Session-Id": self.session_id, "Content-Type": "application/json"}
        self._http = httpx.Client(base_url=base_url, headers=sent, timeout=timeout_s, verify=_tls())

    def call(self, method: str, path: str, body: Mapping[str, Any] | None = None) -> httpx.Response:
        # The standard encoder sends NaN as it is, for the server to refuse; orjson would turn it into null.
        content = None if body is None else json.dumps(body)
        try:
            response = self._http.request(method, path, content=content)
        except (httpx.RemoteProtocolError, httpx.ReadError):
            # An idle connection can close just as it is reused. A step's request_id makes one retry safe.
            response = self._http.request(method, path, content=content)
        if response.status_code in _REFUSALS and response.headers.get("content-type") == "application/json":
            raise _REFUSALS[response.status_code](clip(str(response.json().get("detail")), 4000))
        return response.raise_for_status()

    def start(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        reply, self._started = self._json("/reset", fields), True
        return reply

    def move(self, action: Mapping[str, Any]) -> dict[str, Any]:
        return self._json("/step", {"action": action, "request_id": secrets.token_hex(8)})

    def grade(self) -> dict[str, Any]:
        """The score and its breakdown. This ends an episode that has a hidden clean table."""
        grade = self._json("/grader", None)
        if self._started and grade["episode_id"] is None:
            raise Conflict("The episode is gone: it expired, or the server restarted. Call reset.")
        return grade

    def export(self) -> str:
        """The current table as CSV."""
        return self.call("GET", "/export?format=csv").text

    def close(self) -> None:
        """Free the server's slot and the connection."""
        if not self._http.is_closed:
            with suppress(httpx.HTTPError), closing(self._http):
                self._http.delete("/session", timeout=5)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _json(self, path: str, body: Mapping[str, Any] | None) -> dict[str, Any]:
        reply: dict[str, Any] = orjson.loads(self.call("POST", path, body).content)
        return reply
