"""The HTTP API and the console. `api_router` mounts the API in a FastAPI app of your own."""

from antahkarana.web.app import api_router, create_app

__all__ = ["api_router", "create_app"]
