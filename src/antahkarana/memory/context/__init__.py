"""Choosing and quoting the memories of a context block."""
