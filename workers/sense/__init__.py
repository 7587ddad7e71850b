"""Who runs next, and what came in."""
