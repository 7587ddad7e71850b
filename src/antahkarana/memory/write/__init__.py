"""Storing and changing memories."""
