"""Pydantic AI. It needs the extra `pydantic-ai`."""

from antahkarana.contracts.errors import require_extra

require_extra("pydantic-ai", "pydantic_ai")

from antahkarana.integrations.pydantic_ai.capability import AntahkaranaCapability

__all__ = ["AntahkaranaCapability"]
