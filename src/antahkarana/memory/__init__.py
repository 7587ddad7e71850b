"""Chitta's engine: writing, recall and forgetting."""
