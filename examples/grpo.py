"""Train a model to repair tables, with TRL's GRPO. It takes every option of `GRPOConfig`; see docs/training.md."""

from dataclasses import dataclass

from transformers import AutoTokenizer
from trl import GRPOConfig, GRPOTrainer, TrlParser
from trl.chat_template_utils import qwen2_5_chat_template

from data_cleaning_env.training import environment_factory, make_dataset


@dataclass
class Options:
    model: str = "Qwen/Qwen3-1.7B"
    task: str = "repair_easy"
    tables: int = 1000
    tools: list[str] | None = None  # some of the task's operations instead of all
    url: str | None = None  # play on this server instead of in process
    add_tool_template: bool = False  # for a ChatML model whose own template has no tools


def main() -> None:
    parser = TrlParser((Options, GRPOConfig))
    parser.set_defaults(output_dir="outputs/grpo", max_completion_length=4096, logging_steps=1)
    options, config = parser.parse_args_and_config()

    tokenizer = AutoTokenizer.from_pretrained(options.model, padding_side="left")
    if options.add_tool_template:
        tokenizer.chat_template = qwen2_5_chat_template
    trainer = GRPOTrainer(
        model=options.model,
        processing_class=tokenizer,
        args=config,
        train_dataset=make_dataset(options.tables, task=options.task),
        environment_factory=environment_factory(options.task, tools=options.tools, url=options.url),
    )
    trainer.train()
    trainer.save_model()


if __name__ == "__main__":
    main()
