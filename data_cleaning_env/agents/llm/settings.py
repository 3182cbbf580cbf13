"""Which model to call and how. Nothing here imports the OpenAI client."""

import os
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from data_cleaning_env.errors import Refusal

DEFAULT_BASE_URL = "https://router.huggingface.co/v1"
DEFAULT_MODEL = "Qwen/Qwen2.5-72B-Instruct"


class ProviderError(Refusal, RuntimeError):
    """The provider gave no answer, so the model made no move. `lasting` means that trying again will not help."""

    def __init__(self, message: str, lasting: bool = False) -> None:
        super().__init__(message)
        self.lasting = lasting


class OutOfTime(ProviderError):
    """The run's deadline passed before the answer came."""


def public_url(url: str) -> str:
    """An address without the parts that can hold a secret."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}".rstrip("/")


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def _key_names(base_url: str) -> tuple[str, ...]:
    # One company's key is not offered to the other. HF_TOKEN is the evaluator's name for any key, so it stays last.
    host = (urlsplit(base_url).hostname or "").rstrip(".")
    if f".{host}".endswith((".huggingface.co", ".huggingface.cloud", ".hf.space")):
        return "API_KEY", "HF_TOKEN"
    if host == "api.openai.com" and _variable("HF_TOKEN").startswith("hf_"):
        return "API_KEY", "OPENAI_API_KEY"
    return "API_KEY", "HF_TOKEN", "OPENAI_API_KEY"


@dataclass(frozen=True)
class ModelSettings:
    base_url: str = DEFAULT_BASE_URL
    model: str = DEFAULT_MODEL
    key: str = field(default="", repr=False)
    temperature: float = 0.0
    max_tokens: int = 2048
    timeout_s: float = 120.0
    retries: int = 4
    deadline: float | None = None  # on the clock of time.monotonic

    @classmethod
    def from_env(cls, **chosen: Any) -> "ModelSettings":
        """API_BASE_URL, MODEL_NAME and the key, under whatever in `chosen` is not None."""
        base_url = _variable("API_BASE_URL") or DEFAULT_BASE_URL
        try:
            key = next(filter(None, map(_variable, _key_names(base_url))), "")
        except ValueError:
            key = ""  # `check` reports the address.
        fields: dict[str, Any] = {"base_url": base_url, "model": _variable("MODEL_NAME") or DEFAULT_MODEL, "key": key}
        return cls(**(fields | {name: value for name, value in chosen.items() if value is not None}))

    def check(self) -> None:
        """Raise what would make every call fail, before any is made."""
        if not is_http_url(self.base_url):
            raise ProviderError(f"API_BASE_URL must be an address such as {DEFAULT_BASE_URL}.", lasting=True)
        if not self.key:
            names = " or ".join(_key_names(self.base_url))
            advice = "A local server that checks none takes any value."
            raise ProviderError(f"No API key for {public_url(self.base_url)}. Set {names}. {advice}", lasting=True)
        if not (self.key.isascii() and self.key.isprintable()):
            raise ProviderError("The API key holds a line break or a character that is not ASCII.", lasting=True)

    def describe(self) -> dict[str, Any]:
        """What decides the model's play, and is safe to publish."""
        endpoint = public_url(self.base_url) if is_http_url(self.base_url) else None
        return {
            "name": self.model,
            "endpoint": endpoint,
            "temperature": self.temperature,
            "max_tokens": self.max_tokens,
        }


def is_http_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:
        return False
