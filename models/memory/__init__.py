"""Memories, their links and their search index."""
