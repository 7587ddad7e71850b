"""Pydantic AI. It needs the extra `pydantic-ai`."""

from importlib.util import find_spec

from antahkarana.contracts.errors import missing_extra

if not find_spec("pydantic_ai"):
    raise missing_extra("pydantic-ai")

from antahkarana.integrations.pydantic_ai.capability import AntahkaranaCapability

__all__ = ["AntahkaranaCapability"]
