"""The OpenAI Agents SDK. It needs the extra `openai-agents`."""

from antahkarana.contracts.errors import require_extra

require_extra("openai-agents", "agents")

from antahkarana.integrations.openai_agents.agent import protect

__all__ = ["protect"]
