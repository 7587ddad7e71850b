"""Goals and focus locks."""
