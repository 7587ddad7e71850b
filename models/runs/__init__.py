"""Runs, their progress and their impressions."""
