"""The ways a clean table is made dirty, one file for each family."""
