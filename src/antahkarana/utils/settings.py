"""The environment variables that we read."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from platformdirs import user_data_path
from pydantic_settings import BaseSettings

from antahkarana.contracts.errors import InvalidInput

DATABASE_URL = "ANTAHKARANA_DATABASE_URL"
REDIS_URL = "ANTAHKARANA_REDIS_URL"
HOME = "ANTAHKARANA_HOME"
MODEL = "ANTAHKARANA_MODEL"
EMBEDDINGS_URL = "ANTAHKARANA_EMBEDDINGS_URL"
EMBEDDINGS_KEY = "ANTAHKARANA_EMBEDDINGS_KEY"
LLM_MODEL = "ANTAHKARANA_LLM_MODEL"
LLM_URL = "ANTAHKARANA_LLM_URL"
LLM_KEY = "ANTAHKARANA_LLM_KEY"
AUDIT_KEY = "ANTAHKARANA_AUDIT_KEY"
FLOWER_PASSWORD = "ANTAHKARANA_FLOWER_PASSWORD"
CONSOLE_URL = "ANTAHKARANA_CONSOLE_URL"
FLOWER_PORT = "ANTAHKARANA_FLOWER_PORT"

REVISION = "0018"
"""The migration that this version of the code needs."""
LOCAL_KEY_PREFIX = "local_"
DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
DEFAULT_MODEL_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
"""Our thresholds were fitted to these weights, so a new upload must not replace them."""


class Environment(BaseSettings, env_prefix="ANTAHKARANA_", env_ignore_empty=True):
    """Each field is read from a variable: `embeddings_key` from ANTAHKARANA_EMBEDDINGS_KEY."""

    database_url: str | None = None
    redis_url: str | None = None
    home: Path | None = None
    console_url: str | None = None
    audit_key: str | None = None
    flower_port: str | None = None
    flower_url: str | None = None
    model: str | None = None
    embeddings_url: str | None = None
    embeddings_key: str | None = None
    query_prefix: str | None = None
    passage_prefix: str | None = None
    llm_provider: str = "openai"
    llm_model: str | None = None
    llm_url: str | None = None
    llm_key: str | None = None


@dataclass(frozen=True)
class Servers:
    database_url: str = field(repr=False)
    redis_url: str = field(repr=False)

    @classmethod
    def from_env(cls) -> Self | None:
        """The user's own servers, or None when neither URL is set."""
        env = Environment()
        if env.database_url and env.redis_url:
            return cls(env.database_url, env.redis_url)
        if env.database_url or env.redis_url:
            missing = REDIS_URL if env.database_url else DATABASE_URL
            raise InvalidInput(f"{missing} is not set. Set both URLs, or neither.")
        return None


@dataclass(frozen=True)
class EmbedderSettings:
    model: str | None = None
    """A name on the hub, a folder, or the endpoint's name for its model.

    With none, it is the model that made the stored vectors, or else the default.
    """
    url: str | None = None
    key: str | None = field(default=None, repr=False)
    prefixes: tuple[str, str] | None = None
    """For a query and for a passage. With none, they are the recorded ones or the model's own."""

    @classmethod
    def from_env(cls) -> Self:
        env = Environment()
        given = (env.query_prefix, env.passage_prefix)
        query, passage = ("" if prefix in (None, "none") else str(prefix) for prefix in given)
        prefixes = (query, passage) if any(given) else None
        return cls(env.model, env.embeddings_url, env.embeddings_key, prefixes)


def home() -> Path:
    """Where the local stack keeps its data."""
    return (Environment().home or user_data_path("antahkarana")).expanduser().resolve()
