"""Immutable tables of text, and the parsing of their values."""

from data_cleaning_env.table.column import GAPS, Column, Dtype
from data_cleaning_env.table.table import Table

__all__ = ["GAPS", "Column", "Dtype", "Table"]
