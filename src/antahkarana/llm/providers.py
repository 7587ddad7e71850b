"""OpenAI-compatible endpoints and Anthropic's, through their own libraries (the extra `llm`)."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, Self

from antahkarana.contracts.errors import InvalidInput, Unavailable, missing_extra
from antahkarana.llm.failures import ProviderFailed, explained, failed, refused
from antahkarana.llm.streams import Piece, anthropic_pieces, openai_pieces, without_think_tags
from antahkarana.utils.forks import delaying_forks
from antahkarana.utils.lazy import PerProcess, cached_property
from antahkarana.utils.model_servers import Address
from antahkarana.utils.settings import LLM_MODEL, LLM_URL, Environment

Message = dict[str, str]

THINKING_TOKENS = 2_048
"""Added to a reasoning model's limit, because its thought counts against the limit."""
CHARACTERS_PER_TOKEN = 3
"""Servers that stream often report no usage, so tokens are estimated, on the high side."""
_REASONING_OPTIONS = {"reasoning_effort": "low", "stream_options": {"include_usage": True}}


@dataclass
class Meter:
    """Counts the reply tokens of one `stream`, which may take more than one request."""

    reserve: Callable[[int], None] = lambda _limit: None
    """Called with each request's limit before it is sent. It may raise `ProviderFailed`."""
    used: int = 0


@dataclass
class _Learned:
    """What a model's replies have shown. Its name can't tell: a deployment may have any name."""

    reasons: bool = False
    needs_new_limit_name: bool = False
    takes_reasoning_options: bool = True


@dataclass(frozen=True)
class Provider:
    name: str
    models: tuple[str, ...]
    """The models, from the cheapest to the strongest."""
    url: str | None = field(default=None, repr=False)
    key: str | None = field(default=None, repr=False)
    _learned: dict[str, _Learned] = field(
        default_factory=lambda: defaultdict(_Learned), init=False, repr=False, compare=False
    )

    @classmethod
    def from_env(cls) -> Self | None:
        env = Environment()
        if not env.llm_model:
            return None
        if env.llm_provider not in ("openai", "anthropic"):
            raise InvalidInput("ANTAHKARANA_LLM_PROVIDER must be openai or anthropic.")
        models = tuple(model.strip() for model in env.llm_model.split(","))
        return cls(env.llm_provider, models, env.llm_url, env.llm_key)

    def stream(
        self,
        model: str,
        system: str,
        messages: Sequence[Message],
        max_tokens: int,
        timeout: float,
        meter: Meter | None = None,
    ) -> Generator[str, None, None]:
        """Yield the reply in chunks, which are empty while the model thinks.

        `max_tokens` is for the reply alone. A request is sent again only if it showed that this
        model needs other options, so a few times in a process's life at most.
        """
        try:
            client = self._client.get()
        except InvalidInput as error:
            raise failed("down", str(error)) from None
        except Unavailable as error:
            raise failed("missing_extra", str(error)) from None
        meter = meter or Meter()
        learned = self._learned[model]
        while True:
            reasons = learned.reasons
            limit = max_tokens + THINKING_TOKENS * reasons
            options = self._options(learned, limit) | {"model": model, "timeout": timeout}
            meter.reserve(limit)
            try:
                with closing(self._pieces(client, options, system, messages)) as pieces:
                    if (yield from _reply(pieces, learned, reasons, limit, meter)):
                        return
            except ProviderFailed:
                raise
            except Exception as error:  # noqa: BLE001 (a server can send anything)
                if self.name == "anthropic" or not _learn_from_rejection(learned, options, error):
                    raise explained(error, timeout) from None

    def _options(self, learned: _Learned, limit: int) -> dict[str, Any]:
        if self.name == "anthropic":
            return {"max_tokens": limit}
        # OpenAI has renamed the limit. Some compatible servers ignore the new name without an
        # error, so they get the old one until they reject it.
        renamed = learned.needs_new_limit_name or not self.url
        options: dict[str, Any] = {"max_completion_tokens" if renamed else "max_tokens": limit}
        if learned.reasons and learned.takes_reasoning_options:
            options |= _REASONING_OPTIONS
        return options

    def _pieces(
        self, client: Any, options: dict[str, Any], system: str, messages: Sequence[Message]
    ) -> Generator[Piece, None, None]:
        if self.name == "anthropic":
            options = options | ({"system": system} if system else {})
            with client.messages.create(messages=messages, stream=True, **options) as events:
                yield from without_think_tags(anthropic_pieces(events))
        else:
            turns = [{"role": "system", "content": system}, *messages] if system else messages
            with client.chat.completions.create(messages=turns, stream=True, **options) as chunks:
                yield from without_think_tags(openai_pieces(chunks))

    @cached_property
    def _client(self) -> PerProcess[Any]:
        return PerProcess(self._build_client)

    @delaying_forks()
    def _build_client(self) -> Any:
        options: dict[str, Any] = {"api_key": (self.key or "none").strip(), "max_retries": 0}
        anthropic = self.name == "anthropic"
        if self.url:
            address = Address.parse(
                self.url, "/messages" if anthropic else "/chat/completions", LLM_URL
            )
            # Anthropic's library adds the /v1 itself.
            options["base_url"] = address.base.removesuffix("/v1") if anthropic else address.base
            options["default_query"] = address.query
            if address.azure:
                options["default_headers"] = {"api-key": options["api_key"]}
        try:
            if anthropic:
                from anthropic import Anthropic

                return Anthropic(**options)
            from openai import OpenAI
        except ImportError:
            raise missing_extra("llm") from None
        return OpenAI(**options)


def _reply(
    pieces: Iterator[Piece], learned: _Learned, had_room: bool, limit: int, meter: Meter
) -> Generator[str, None, bool]:
    """Yield the text. Return False if the request must be sent again, with room for thought."""
    said = 0
    thought = 0
    counted = None
    cut_off = False
    try:
        for piece in pieces:
            if piece.refused:
                raise refused()
            thought += len(piece.thought)
            counted = piece.tokens or counted
            cut_off = cut_off or piece.cut_off
            if thought and not (had_room or said):
                learned.reasons = True
                return False
            said += len(piece.text)
            yield piece.text
    finally:
        # OpenAI's models don't show their thought, so without a count it may have been all.
        hidden = (had_room and not thought) or cut_off
        meter.used += counted or (limit if hidden else (said + thought) // CHARACTERS_PER_TOKEN)
    if cut_off and said < limit:  # too little text to have used the tokens
        learned.reasons = True
    if said:
        return True
    if not cut_off:
        raise failed("nonsense", f"Its reply was empty. Check that {LLM_URL} streams chat replies.")
    if had_room:
        advice = f"It spent {limit} tokens on thought. Set {LLM_MODEL} to one that thinks less."
        raise failed("out_of_tokens", advice)
    return False


def _learn_from_rejection(learned: _Learned, options: dict[str, Any], error: Exception) -> bool:
    """Return whether the next request will leave out an option that the server may have refused."""
    if getattr(error, "status_code", None) not in (400, 422):
        return False
    complaint = str(error).lower()
    if "max_tokens" in options and "max_completion_tokens" in complaint and "support" in complaint:
        learned.needs_new_limit_name = learned.reasons = True  # only such models reject the old
        return True
    named = any(word in complaint for word in ("reason", "think", "stream_options"))
    if "reasoning_effort" in options and named:
        learned.takes_reasoning_options = False
        return True
    return False
