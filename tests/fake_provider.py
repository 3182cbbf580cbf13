"""A loopback server that speaks OpenAI's chat completions.

    with FakeProvider(script('{"action_type": "submit"}')) as provider:
        run_something(env=provider.environ())

`answer(request)` gets the request's JSON and returns the model's text, an action, a `Status` or `HANG`.
"""

import json
import os
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, repeat
from threading import Event, Thread
from typing import NamedTuple

KEY = "sk-loopback-0123456789abcdef"
KEY_NAMES = ("API_KEY", "HF_TOKEN", "OPENAI_API_KEY")
HANG = object()


class Status(NamedTuple):
    code: int
    message: str = "It went wrong."


def script(*answers):
    """Gives the answers in turn, and the last one from then on."""
    remaining = chain(answers, repeat(answers[-1]))
    return lambda request: next(remaining)


def competent(request):
    """Solves the classic tasks from the prompt's text alone, and submits any other."""
    manual, view = (message["content"] for message in request["messages"])
    if "- submit(" in manual:
        return {"action_type": "submit"}
    issue = re.search(r"^Issues: (.*?\.)(?: |$)", view, re.MULTILINE)[1]
    column = next(iter(re.findall(r"'(\w+)'", issue)), None)
    remedies = {
        "missing": [("fill_missing", {"strategy": "median"}), ("fill_quantity_mean", {}), ("impute_mean", {})],
        "duplicates": [("drop_duplicates", {}), ("remove_duplicates", {})],
        "should be": [("convert_dtype", {"target_dtype": issue[:-1].split()[-1]}), ("fix_type_errors", {})],
        "case": [("normalize_category", {}), ("normalize_text", {})],
        "Feature": [("create_feature", {"feature_name": column})],
        "at most": [("remove_outliers", {})],
    }
    options = next(options for sign, options in remedies.items() if sign in issue)
    name, params = next(option for option in options if f"- {option[0]}(" in manual)
    if name == "impute_mean" and f"'{column}' should be" in view:
        name = "fix_type_errors"
    elif name == "impute_mean" and column in ("city", "name", "department"):
        name = "impute_mode"
    return {"action_type": name, "column": column, "params": params}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        provider = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        provider.requests.append(request)
        provider.headers.append(dict(self.headers))
        key = self.headers.get("Authorization", "").removeprefix("Bearer ")
        if self.path != "/v1/chat/completions":
            answer = Status(404, "No such path.")
        else:
            answer = provider.answer(request) if key == KEY else Status(401, f"Incorrect API key: {key}")
        if answer is HANG:
            provider.closing.wait()
        elif isinstance(answer, Status):
            self.send(answer.code, {"error": {"message": answer.message}})
        else:
            message = {"role": "assistant", "content": json.dumps(answer) if isinstance(answer, dict) else answer}
            choice = {"index": 0, "message": message, "finish_reason": "stop"}
            usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
            about = {"id": "chatcmpl-1", "object": "chat.completion", "created": 0, "model": request["model"]}
            self.send(200, {**about, "choices": [choice], "usage": usage})

    def send(self, code, reply):
        body = json.dumps(reply).encode()
        self.send_response(code)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class FakeProvider(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, answer=competent):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answer, self.requests, self.headers, self.closing = answer, [], [], Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.variables = {"API_BASE_URL": self.url, "API_KEY": KEY, "MODEL_NAME": "fake-model"}

    def environ(self, **changes):
        """The environment for a child process, with no real key in it. None removes a variable."""
        merged = {**os.environ, **dict.fromkeys((*KEY_NAMES, "ENV_URL")), **self.variables, **changes}
        return {name: value for name, value in merged.items() if value is not None}

    def patch(self, monkeypatch):
        """Point this process at the server."""
        for name in KEY_NAMES:
            monkeypatch.delenv(name, raising=False)
        for name, value in self.variables.items():
            monkeypatch.setenv(name, value)

    def __enter__(self):
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self.shutdown()
        self.server_close()
