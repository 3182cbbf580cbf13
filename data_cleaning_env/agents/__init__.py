"""Agents. All but the oracle see only observations."""
