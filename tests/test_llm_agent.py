"""The language-model agent: its prompt, its reading of replies, and its calls to a provider."""

import json

import pytest
from fake_provider import HANG, KEY, KEY_NAMES, FakeProvider, Status, competent, script
from hypothesis import given, settings
from hypothesis import strategies as st

from data_cleaning_env.agents.base import action
from data_cleaning_env.agents.llm import ModelSettings
from data_cleaning_env.agents.llm.manual import system_prompt
from data_cleaning_env.agents.llm.parsing import UNREADABLE, read_action, write_action
from data_cleaning_env.agents.llm.prompt import HISTORY_CHARS, Conversation
from data_cleaning_env.episode import Episode
from data_cleaning_env.evaluation.playing import Player
from data_cleaning_env.operations import OPERATIONS
from data_cleaning_env.tasks import ResetRequest
from data_cleaning_env.wire import ActionFields

FILL = action("fill_missing", "age", strategy="median")
TEXT = json.dumps(FILL)


def play(provider, **chosen):
    return Player("llm", ModelSettings(provider.url, **{"key": KEY, **chosen})).play({"task": "basic_cleaning"})


@pytest.mark.parametrize(
    "reply",
    [
        TEXT,
        f"```json\n{json.dumps(FILL, indent=2)}\n```",
        f'The row {{"name": "Ada", "age": null}} has a gap, so {{maybe}}: {TEXT} That should do.',
        f'<think>Perhaps {{"action_type": "submit"}}.</think>{TEXT}',
        f'Perhaps {{"action_type": "submit"}}.</think>\n{TEXT}',
        f'[{TEXT}, {{"action_type": "submit"}}]',
        f'{{"reason": "gaps", "action": {TEXT}}}',
        '{"operation": "fill_missing", "column": "age", "strategy": "median"}',
        '<tool_call>{"name": "fill_missing", "arguments": {"column": "age", "strategy": "median"}}</tool_call>',
    ],
)
def test_an_action_is_found_however_it_is_wrapped(reply):
    assert read_action(reply) == FILL


@pytest.mark.parametrize(
    "reply",
    [
        "",
        TEXT[:-1],
        f"<think>{TEXT}",
        '{"action_type": "rescale", "params": {"factor": NaN}}',
        '{"action_type": "\\ud800"}',
        '{"action_type": "undo", "column": 3}',
        pytest.param('{"a":' * 50_000, id="deep"),
    ],
)
def test_a_reply_without_a_whole_action_is_an_invalid_move(reply):
    assert read_action(reply) == action(UNREADABLE)


VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
)
REPLIES = st.fixed_dictionaries(
    {"action_type": st.sampled_from(list(OPERATIONS)) | VALUES}, optional={"column": VALUES, "params": VALUES}
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(REPLIES)
def test_every_reply_is_a_move(reply):
    episode = Episode(ResetRequest())
    chosen = read_action(json.dumps(reply))
    episode.step(ActionFields.parse(chosen))
    assert episode.steps == 1
    assert read_action(write_action(chosen))["params"] == chosen["params"]


def test_the_prompt_explains_every_operation_and_parameter():
    for name, operation in OPERATIONS.items():
        prompt = system_prompt((name,))
        assert f"- {name}(" in prompt
        assert all(f"  {field}: " in prompt for field in operation.params.model_fields if field != "column")


def test_history_is_bounded_and_keeps_the_latest_results():
    first, conversation = Episode(ResetRequest()).observe(), Conversation()
    base = len(conversation.messages(first)[1]["content"])
    for number in range(300):
        conversation.chose(action("map_values", "age", mapping={"x" * 5000: ""}))
        result = {"text": f"A title\nfinding {number}. {'y' * 1000}"}
        text = conversation.messages({**first, "metadata": {**first["metadata"], "result": result}})[1]["content"]
        assert len(text) < base + HISTORY_CHARS + 50
    assert "finding 298." in text
    assert "finding 290." not in text


def test_replies_are_constrained_to_the_tasks_operations_and_columns():
    with FakeProvider() as provider:
        play(provider)
    choices = provider.requests[0]["response_format"]["json_schema"]["schema"]["anyOf"]
    by_name = {choice["properties"]["action_type"]["enum"][0]: choice for choice in choices}
    assert tuple(by_name) == Episode(ResetRequest()).task.operations
    fill = by_name["fill_missing"]
    assert fill["required"] == ["action_type", "column", "params"]
    assert "salary" in fill["properties"]["column"]["enum"]
    assert "median" in fill["properties"]["params"]["properties"]["strategy"]["enum"]


@pytest.mark.parametrize(
    ("option", "status"),
    [("response_format", 400), ("response_format", 500), ("max_tokens", 400), ("temperature", 422)],
)
def test_an_option_that_the_provider_rejects_is_dropped_once(option, status):
    def answer(request):
        return Status(status, f"No {option}.") if option in request else competent(request)

    with FakeProvider(answer) as provider:
        episode = play(provider, retries=0)
    assert (episode.score, episode.rejected_options) == (0.9, [option])
    assert [option in request for request in provider.requests] == [True, False, False]
    assert {"max_tokens", "max_completion_tokens"} & provider.requests[-1].keys()


def test_429_and_5xx_are_retried():
    errors = [Status(429), Status(500), Status(503)]
    with FakeProvider(lambda request: errors.pop() if errors else competent(request)) as provider:
        episode = play(provider)
    assert (episode.score, len(provider.requests), episode.prompt_tokens) == (0.9, 5, 200)


@pytest.mark.parametrize(
    ("answer", "chosen", "words", "calls", "lasting"),
    [
        ("", {"key": "sk-a-wrong-key"}, "HTTP 401", 1, True),
        ("", {"key": ""}, "No API key", 0, True),
        ("", {"key": "sk-a-wrong-key\nx"}, "line break", 0, True),
        (Status(402), {}, "HTTP 402", 1, True),
        (Status(429), {}, "HTTP 429", 5, False),
        (Status(503), {}, "HTTP 503", 5, False),
        (Status(400, "The context is too long."), {}, "too long", 2, False),
        (Status(200), {}, "other than a chat completion", 1, False),
        (HANG, {"timeout_s": 0.3, "retries": 0}, "timed out", 1, False),
    ],
)
def test_a_provider_failure_is_never_a_move_or_a_score(answer, chosen, words, calls, lasting):
    with FakeProvider(script(answer)) as provider:
        episode = play(provider, **chosen)
    assert (episode.score, episode.steps, episode.failure.source) == (None, [], "provider")
    assert (len(provider.requests), episode.failure.lasting) == (calls, lasting)
    assert words in episode.failure.message
    assert b"sk-" not in episode.line()


@pytest.mark.parametrize(
    ("base_url", "present", "chosen"),
    [
        ("http://127.0.0.1:1/v1", KEY_NAMES, "API_KEY"),
        ("http://127.0.0.1:1/v1", KEY_NAMES[1:], "HF_TOKEN"),
        ("http://127.0.0.1:1/v1", KEY_NAMES[2:], "OPENAI_API_KEY"),
        ("", KEY_NAMES[1:], "HF_TOKEN"),
        ("", KEY_NAMES[2:], None),
        ("https://Router.HuggingFace.co/v1/", KEY_NAMES[2:], None),
        ("https://api.openai.com/v1", KEY_NAMES[1:], "OPENAI_API_KEY"),
    ],
)
def test_which_key_is_chosen(monkeypatch, base_url, present, chosen):
    """Only the settings are read here: no call is made."""
    monkeypatch.setenv("API_BASE_URL", base_url)
    for name in KEY_NAMES:
        monkeypatch.setenv(name, f"hf_{name}\n" if name in present else "")
    model = ModelSettings.from_env()
    assert model.key == (f"hf_{chosen}" if chosen else "")
    assert "hf_" not in repr(model) + str(model.describe())
