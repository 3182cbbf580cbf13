"""Command-line options that `inference.py` and `data-cleaning eval` share."""

import argparse
from collections.abc import Callable
from typing import Any, TypeVar

from data_cleaning_env.agents.llm.settings import ModelSettings, is_http_url

N = TypeVar("N", int, float)


def between(low: N, high: N) -> Callable[[str], N]:
    def number(text: str) -> N:
        if not low <= (value := type(low)(text)) <= high:
            raise argparse.ArgumentTypeError(f"must be from {low} to {high}")
        return value

    return number


def http_url(text: str) -> str:
    if not is_http_url(text):
        raise argparse.ArgumentTypeError("must be an address such as http://127.0.0.1:7860")
    return text


def add_model_options(parser: argparse.ArgumentParser) -> None:
    about = "API_BASE_URL names the endpoint. The key is API_KEY, else HF_TOKEN, else OPENAI_API_KEY."
    add, usual = parser.add_argument_group("the model", about).add_argument, ModelSettings()
    add("--model", help=f"default: $MODEL_NAME, else {usual.model}")
    add("--temperature", type=between(0.0, 2.0), metavar="T", help=f"default: {usual.temperature}")
    add("--max-tokens", type=between(1, 10**6), metavar="N", help=f"in one reply; default: {usual.max_tokens}")
    add("--timeout", type=between(0.01, 86400.0), metavar="S", help=f"for one try; default: {usual.timeout_s:g} s")
    add("--retries", type=between(0, 100), metavar="N", help=f"after 429, 5xx or a time-out; default: {usual.retries}")


def chosen_model(args: argparse.Namespace, **more: Any) -> ModelSettings:
    same_name = {name: getattr(args, name) for name in ("model", "temperature", "max_tokens", "retries")}
    return ModelSettings.from_env(**same_name, timeout_s=args.timeout, **more)
