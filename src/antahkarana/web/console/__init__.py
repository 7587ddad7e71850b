"""The operator's console: rendered on the server, with no script."""
