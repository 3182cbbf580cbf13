"""Calls to an OpenAI-compatible endpoint."""

import logging
import time
from concurrent.futures import Future, wait
from threading import Lock, Thread
from typing import Any, NamedTuple

import openai
import orjson

from data_cleaning_env.agents.llm.settings import ModelSettings, OutOfTime, ProviderError, public_url
from data_cleaning_env.errors import clip

log = logging.getLogger(__name__)
_LASTING = {401: "refused the key", 402: "wants payment", 403: "denied access", 404: "has no such model or path"}
_REJECTED = (400, 415, 422, 501)


class Completion(NamedTuple):
    text: str
    prompt_tokens: int
    completion_tokens: int


def _read(body: bytes) -> Completion:
    try:
        reply = orjson.loads(body)
        choice, usage = reply["choices"][0], reply.get("usage") or {}
        text = choice["message"].get("content") or ""
        if isinstance(text, list):
            text = "".join(part.get("text", "") for part in text)
        if isinstance(text, str) and choice.get("finish_reason") != "error":
            return Completion(text, int(usage.get("prompt_tokens") or 0), int(usage.get("completion_tokens") or 0))
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    raise ProviderError("The provider answered with something other than a chat completion. Check API_BASE_URL.")


class Provider:
    """Safe to share between threads."""

    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self._client: openai.OpenAI | None = None
        self._lock = Lock()
        self._answered = False
        self.unsupported: frozenset[str] = frozenset()

    def complete(self, messages: list[dict[str, str]], schema: dict[str, Any]) -> Completion:
        """The model's answer. An option that the provider rejects is dropped, and stays dropped if that helps."""
        self.settings.check()
        dropped = self.unsupported
        while True:
            try:
                completion = _read(self._in_time({"messages": messages, **self._options(schema, dropped)}))
            except openai.APIStatusError as error:
                named = [name for name in ("max_tokens", "temperature") if name in error.message]
                suspects = [name for name in (*named, "response_format") if name not in dropped]
                # Some servers crash on a schema that they cannot compile, so a 500 from the start is suspect too.
                rejected = error.status_code in _REJECTED or (error.status_code == 500 and not self._answered)
                if not (rejected and suspects):
                    raise self._failure(error) from None
                dropped |= {suspects[0]}
            except openai.OpenAIError as error:
                raise self._failure(error) from None
            else:
                for name in dropped - self.unsupported:
                    log.warning("The provider does not take %s, so later calls leave it out.", name)
                self.unsupported, self._answered = self.unsupported | dropped, True
                return completion

    def _options(self, schema: dict[str, Any], dropped: frozenset[str]) -> dict[str, Any]:
        options = {
            "model": self.settings.model,
            "temperature": self.settings.temperature,
            "max_completion_tokens" if "max_tokens" in dropped else "max_tokens": self.settings.max_tokens,
            "response_format": {"type": "json_schema", "json_schema": {"name": "action", "schema": schema}},
        }
        return {name: value for name, value in options.items() if name not in dropped}

    def _in_time(self, request: dict[str, Any]) -> bytes:
        # The client's time-out covers one read of one try. Only waiting from outside bounds its retries as well.
        if self.settings.deadline is None:
            return self._send(request)
        answer: Future[bytes] = Future()

        def call() -> None:
            try:
                answer.set_result(self._send(request))
            except Exception as error:
                answer.set_exception(error)

        if (left := self.settings.deadline - time.monotonic()) > 0:
            Thread(target=call, daemon=True).start()
            if wait([answer], left).done:
                return answer.result()
        raise OutOfTime("The deadline passed before the provider answered.", lasting=True)

    def _send(self, request: dict[str, Any]) -> bytes:
        settings = self.settings
        with self._lock:
            # The client retries time-outs, 429 and 5xx, with back-off and as Retry-After asks.
            self._client = self._client or openai.OpenAI(
                base_url=settings.base_url,
                api_key=settings.key,
                timeout=settings.timeout_s,
                max_retries=settings.retries,
            )
        body: bytes = self._client.chat.completions.with_raw_response.create(**request).content
        return body

    def _failure(self, error: openai.OpenAIError) -> ProviderError:
        settings = self.settings
        where = f"The provider at {public_url(settings.base_url)}"
        if isinstance(error, openai.APITimeoutError):
            return ProviderError(f"{where} timed out after {settings.timeout_s:g} s.")
        if not isinstance(error, openai.APIStatusError):
            return ProviderError(f"{where} could not be reached.")
        detail = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        # Some providers quote the key that they refuse.
        said = clip(str(detail or "").replace(settings.key, "[key]"), 200)
        status = error.status_code
        return ProviderError(f"{where} {_LASTING.get(status, 'failed')} (HTTP {status}): {said!r}", status in _LASTING)
