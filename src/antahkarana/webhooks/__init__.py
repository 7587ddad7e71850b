"""Delivering the outbox's events."""
