"""The routes, a router for each resource. Each is a thin call of the SDK."""
