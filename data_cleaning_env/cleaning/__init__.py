"""Cleaning a file on the user's own machine."""
