"""The policy as code: read, compile and evaluate it, with no server."""
