"""One call for advice: within the budget, within the time, and read strictly. It never raises."""

import json
import logging
import time
from collections.abc import Iterable, Mapping
from contextlib import closing
from typing import Any

from antahkarana.contracts.tuning import Tuning
from antahkarana.contracts.values import Frozen
from antahkarana.llm.failures import ProviderFailed, failed, timed_out
from antahkarana.llm.prompts import Prompt, Reply
from antahkarana.llm.providers import CHARACTERS_PER_TOKEN, Meter, Provider
from antahkarana.models.admin import tokens
from antahkarana.models.db.database import Database
from antahkarana.utils.circuit import Circuit

log = logging.getLogger(__name__)

MAX_TOKENS = (80, 160, 320)
"""The limit on a reply's tokens, for low, medium and high effort."""
_SERVER_WORKS = ("refused", "nonsense", "over_budget")
"""The causes that don't count towards opening the circuit."""


class Advice(Frozen, frozen=True):
    status: str
    """`given`, or why there is none."""
    version: int
    provider: str | None = None
    model: str | None = None
    reply: Reply | None = None


class LlmClient:
    def __init__(self, database: Database, provider: Provider | None) -> None:
        self.provider = provider
        self._database = database
        self._circuit = Circuit()

    def ask(self, prompt: Prompt, data: Mapping[str, Any], effort: int, tuning: Tuning) -> Advice:
        """Ask the model for advice, outside any transaction. `effort` is 0, 1 or 2."""
        if self.provider is None or self._circuit.is_open:
            return Advice(
                status="circuit_open" if self.provider else "no_provider", version=prompt.version
            )
        quoted = json.dumps(data, ensure_ascii=False)
        asked = len(prompt.system + str(prompt.turns(quoted))) // CHARACTERS_PER_TOKEN
        reserved: list[int] = []

        def reserve(limit: int) -> None:
            with self._database.begin(durable=False) as db:
                if not tokens.spend(db, asked + limit, tuning.tokens_per_day):
                    raise failed("over_budget", "Raise `tokens_per_day`.")
            reserved.append(limit)

        meter = Meter(reserve)
        models = self.provider.models
        model = models[effort * len(models) // len(MAX_TOKENS)]
        output = ""
        try:
            limit = prompt.max_tokens or MAX_TOKENS[effort]
            seconds = tuning.advice_seconds
            turns = prompt.turns(quoted)
            chunks = self.provider.stream(model, prompt.system, turns, limit, seconds, meter)
            with closing(chunks):
                output = _join(chunks, limit, seconds)
            self._circuit.succeeded()
            status = "given" if prompt.read(output) else "nonsense"
        except ProviderFailed as error:
            status = error.cause
            if status not in _SERVER_WORKS:
                log.warning("No advice: %s", error)
                self._circuit.failed(error.retry_after)
        if status == "over_budget" and not reserved:
            return Advice(status=status, version=prompt.version)
        with self._database.begin(durable=False) as db:
            tokens.spend(db, min(0, meter.used - sum(reserved)))
        return Advice(
            status=status,
            version=prompt.version,
            provider=self.provider.name,
            model=model,
            reply=prompt.read(output),
        )


def _join(chunks: Iterable[str], limit: int, seconds: float) -> str:
    """The SDKs' timeout applies to each chunk, so enforce a deadline on the whole reply here."""
    output = ""
    deadline = time.monotonic() + seconds
    for chunk in chunks:
        output += chunk
        if time.monotonic() > deadline:
            raise timed_out(seconds)
        if len(output) > 20 * limit:
            break
    return output
