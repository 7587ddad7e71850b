"""Judging what must not fade."""
