"""Print the table of docs/rule-agent.md: what `data-cleaning clean` does to each public pair. Fetch the pairs first."""

from data_cleaning_env.agents.loop import play
from data_cleaning_env.agents.rules import RuleAgent
from data_cleaning_env.cleaning.files import local_limits
from data_cleaning_env.cleaning.play import start_episode
from data_cleaning_env.table import Table
from data_cleaning_env.table.changes import changed_cells
from data_cleaning_env.tasks.pairs import PAIRS


def cleaned(table: Table) -> Table:
    """The table as `clean` leaves it at its defaults."""
    episode = start_episode(table, brief=None, drop_duplicates=False, max_steps=100_000)
    play(RuleAgent(drop_rows=False), episode)
    return episode.table


def main() -> None:
    print("| Pair | Precision | Recall | F1 | Net repair | Cells changed in the clean copy |")
    print("|---|---|---|---|---|---|")
    for name, pair in PAIRS.items():
        truth = pair.truth(local_limits())
        faults = truth.faults(cleaned(truth.dirty))
        scores = [*map(truth.breakdown(faults).get, ("precision", "recall", "f1")), truth.net_repair(faults)]
        changed = sum(len(positions) for _, _, positions in changed_cells(truth.clean, cleaned(truth.clean)))
        share = changed / (len(truth.clean) * len(truth.clean.columns))
        print(f"| `{name}` | {' | '.join(f'{score:.3f}' for score in scores)} | {changed} ({share:.3%}) |")


if __name__ == "__main__":
    main()
