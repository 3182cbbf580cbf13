"""Every limit, in one object."""

import os
from dataclasses import dataclass, fields

MIB = 1 << 20


@dataclass(frozen=True)
class Settings:
    """Each field can be set from the environment: `max_rows` is DATA_CLEANING_MAX_ROWS."""

    max_body_bytes: int = 48 * MIB
    max_action_bytes: int = 4 * MIB
    max_nesting: int = 8
    max_rows: int = 200_000
    max_columns: int = 200
    max_cells: int = 4_000_000
    max_cell_chars: int = 10_000
    max_table_chars: int = 64_000_000
    max_undo: int = 20
    max_sessions: int = 10_000
    max_memory_bytes: int = 3072 * MIB
    idle_seconds: int = 1800
    unplayed_seconds: int = 180

    @classmethod
    def from_env(cls) -> "Settings":
        chosen = {}
        for field in fields(cls):
            variable = f"DATA_CLEANING_{field.name.upper()}"
            if text := os.environ.get(variable):
                if not text.isdecimal() or int(text) < 1:
                    raise ValueError(f"{variable} must be a whole number above 0.")
                chosen[field.name] = int(text)
        return cls(**chosen)


DEFAULTS = Settings()
