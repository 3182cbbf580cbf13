"""TRL's own code on our classes. It needs the `train` extra, and no download."""

import json
import os
import subprocess
import sys

import pytest

from data_cleaning_env.operations import OPERATIONS
from data_cleaning_env.tasks import TASKS
from data_cleaning_env.training import environment_factory, make_dataset

from support import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("default")]


def tools_of(rollout):
    return [getattr(rollout, name) for name in sorted(rollout._tools)]


def test_the_trainers_schema_code_accepts_every_tool():
    get_json_schema = pytest.importorskip("transformers.utils").get_json_schema
    schemas = {
        tool.__name__: get_json_schema(tool)["function"]
        for task in TASKS
        for tool in tools_of(environment_factory(task)())
    }
    assert schemas.keys() == OPERATIONS.keys()
    for name, schema in schemas.items():
        source = OPERATIONS[name].schema
        assert schema["description"] == source["description"]
        assert schema["parameters"].get("required") == source.get("required")
        assert list(schema["parameters"]["properties"]) == list(source["properties"])
        for key, part in schema["parameters"]["properties"].items():
            assert part["description"].startswith(source["properties"][key]["description"])
            assert part.get("enum") == source["properties"][key].get("enum")


def tiny_model(folder, row):
    """A tiny model, taught to answer the row's prompt with either of two calls: one harms, one does not."""
    import torch
    from tokenizers import ByteLevelBPETokenizer
    from transformers import PreTrainedTokenizerFast, Qwen3Config, Qwen3ForCausalLM
    from trl.chat_template_utils import qwen2_5_chat_template

    torch.set_num_threads(1)
    torch.manual_seed(0)
    rollout = environment_factory(row["task"])()
    prompt = [row["prompt"][0], {"role": "user", "content": rollout.reset(**row)}]
    calls = [{"name": "submit", "arguments": {}}, {"name": "delete_rows", "arguments": {"rows": [1, 2, 3]}}]
    answers = [f"<tool_call>\n{json.dumps(call)}\n</tool_call><|im_end|>" for call in calls]

    def wrap(bpe):
        ends = {"eos_token": "<|im_end|>", "pad_token": "<|endoftext|>"}
        return PreTrainedTokenizerFast(tokenizer_object=bpe._tokenizer, chat_template=qwen2_5_chat_template, **ends)

    # With no splitting at spaces, a small vocabulary shrinks the long prompt to about a thousand tokens.
    bpe = ByteLevelBPETokenizer()
    text = wrap(bpe).apply_chat_template(prompt, tools=tools_of(rollout), add_generation_prompt=True, tokenize=False)
    bpe = ByteLevelBPETokenizer()
    bpe.pre_tokenizer.use_regex = False
    specials = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"]
    bpe.train_from_iterator([text], vocab_size=2000, min_frequency=1, special_tokens=specials, show_progress=False)
    tokenizer = wrap(bpe)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2, "num_key_value_heads": 2}
    ids = {"eos_token_id": tokenizer.eos_token_id, "pad_token_id": tokenizer.pad_token_id}
    config = Qwen3Config(vocab_size=len(tokenizer), num_hidden_layers=2, head_dim=16, **sizes, **ids)
    model, asked = Qwen3ForCausalLM(config), tokenizer.encode(text)
    optimizer = torch.optim.Adam(model.parameters(), 0.005)
    for _ in range(200):
        for answer in map(tokenizer.encode, answers):
            logits = model(torch.tensor([asked + answer[:-1]]), logits_to_keep=len(answer)).logits[0]
            torch.nn.functional.cross_entropy(logits, torch.tensor(answer), reduction="sum").backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    pytest.importorskip("trl")
    tiny_model(folder := tmp_path_factory.mktemp("model"), make_dataset(1, task="repair_easy")[0])
    return folder


@pytest.mark.parametrize("remote", [False, True])
def test_the_example_takes_optimisation_steps_on_rewards_from_tool_calls(model, url, tmp_path, remote):
    from safetensors.torch import load_file

    options = "--tables 1 --max_steps 3 --num_generations 8 --per_device_train_batch_size 8 --learning_rate 1e-4"
    options += " --max_completion_length 300 --max_tool_calling_iterations 1 --use_cpu --bf16 false --save_steps 3"
    places = ["--model", model, "--output_dir", tmp_path, *(["--url", url] if remote else [])]
    env = {**os.environ, "OMP_NUM_THREADS": "1", "HF_HUB_OFFLINE": "1"}
    subprocess.run([sys.executable, ROOT / "examples/grpo.py", *options.split(), *places], env=env, check=True)

    steps = json.loads((tmp_path / "checkpoint-3/trainer_state.json").read_text())["log_history"]
    assert [step["step"] for step in steps] == [1, 2, 3]
    assert any(step["rewards/RepairEasyTools/mean"] < 0 < min(step["reward_std"], step["grad_norm"]) for step in steps)
    before, after = (load_file(folder / "model.safetensors") for folder in (model, tmp_path))
    assert not before["model.norm.weight"].equal(after["model.norm.weight"])
