"""Measurements. Each runs as `python -m benchmarks.NAME`, on a stack of its own."""
