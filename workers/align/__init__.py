"""Whose role and which goals frame the run."""
