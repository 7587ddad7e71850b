"""LangChain and LangGraph. It needs the extra `langchain`."""

from antahkarana.contracts.errors import require_extra

require_extra("langchain", "langchain")

from antahkarana.integrations.langchain.middleware import AntahkaranaMiddleware
from antahkarana.integrations.langchain.store import AntahkaranaStore

__all__ = ["AntahkaranaMiddleware", "AntahkaranaStore"]
