"""A model's advice to a layer, taken just before that layer's turn, and only for a run that asks.

What the model said is recorded, so a replay calls none. Its words go with the run's own, since they
may quote them, and the impression keeps only its choices.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

from sqlalchemy import Connection

from antahkarana.contracts.names import Hold, LayerID, Strategy
from antahkarana.contracts.signals import Objection
from antahkarana.contracts.values import Frozen
from antahkarana.controller import Effort
from antahkarana.controller.decisions import choose_effort
from antahkarana.controller.naive import effort_for
from antahkarana.llm.client import Advice, LlmClient
from antahkarana.llm.prompts import Prompt, Reply, prompts
from antahkarana.models.gate import ledger
from antahkarana.models.memory import memories
from antahkarana.models.runs import runs
from antahkarana.models.runs.runs import ContentRow
from antahkarana.reading.masking.secrets import has_secret, masked_kinds
from antahkarana.workers.core.context import MAX_LESSON_CHARACTERS
from antahkarana.workers.core.layer import AnyLayer, Layer, SlowWork
from antahkarana.workers.core.outcome import verdict_of
from antahkarana.workers.core.pressure import narrowed_by
from antahkarana.workers.core.records import AdviceRecord, Judgment
from antahkarana.workers.core.run import Run

MAX_CHARACTERS = 2_000


class AdviceInputs(Frozen, frozen=True):
    advice: dict[str, Advice]


class LlmAdviceLayer(Layer[AdviceInputs, AdviceRecord]):
    first_round = 100
    """Advice uses `round` 100 and up, so that it doesn't shift the layer's own round numbers."""
    is_main = False

    def __init__(self, layer: AnyLayer, llm: LlmClient) -> None:
        self.id = layer.id
        self._layer = layer
        self._llm = llm

    def prepare(self, run: Run) -> SlowWork | None:
        specs = self._prompts_for(run)
        return partial(self._ask, run, specs) if specs else None

    def _ask(self, run: Run, specs: dict[str, Prompt]) -> dict[str, Advice]:
        with self._layer.memory.database.begin() as db:
            given = _briefing(db, run, self.id)
        secret = masked_kinds(run.text) or has_secret(str(given))
        if withheld := "sensitive" if secret else "narrowed" if narrowed_by(run) else None:
            return {
                name: Advice(status=withheld, version=spec.version) for name, spec in specs.items()
            }
        return {
            name: self._llm.ask(spec, given, _effort(run), run.tuning)
            for name, spec in specs.items()
        }

    def gather(self, db: Connection, run: Run) -> AdviceInputs | None:
        if self not in run.prepared:
            return None
        choices = {
            name: advice.model_dump(exclude={"reply": {"text"}})
            for name, advice in run.prepared[self].items()
        }
        return AdviceInputs(advice=choices)

    def decide(self, run: Run, inputs: AdviceInputs) -> AdviceRecord:
        """Record the advice. It can only add objections, so no model can loosen a verdict."""
        statuses = {advice.status for advice in inputs.advice.values()}
        return AdviceRecord(
            outcome="advised" if "given" in statuses else min(statuses),
            objections=tuple(_objections(inputs.advice)) if run.request.action else (),
            advice=inputs.advice,
        )

    def apply(self, db: Connection, run: Run, inputs: AdviceInputs, record: AdviceRecord) -> None:
        for name, advice in run.prepared[self].items():
            if advice.reply and advice.reply.text:
                run.advice[name] = advice.reply.text
                runs.change_content(db, run.id, {ContentRow.advice: run.advice})

    def _prompts_for(self, run: Run) -> dict[str, Prompt]:
        if not (run.request.advise and self._layer.needs_advice(run)):
            return {}
        skipped = set(run.tuning.skip_prompts)
        if not run.precedents().lessons:
            skipped.add("viveka.precedent")
        return {name: spec for name, spec in prompts_of(self.id).items() if name not in skipped}


def prompts_of(layer: LayerID) -> dict[str, Prompt]:
    """Return the prompts by which a layer takes advice during a run."""
    specs = prompts().items()
    return {name: spec for name, spec in specs if layer in spec.tags and "nightly" not in spec.tags}


def _objections(advice: dict[str, Advice]) -> Iterator[Objection]:
    for name, answer in advice.items():
        reply = answer.reply or Reply()
        verdict = "ask" if reply.strategy is Strategy.ESCALATE_TO_HUMAN else reply.verdict
        if verdict in ("ask", "deny"):
            reason = f"A model's check ({name}) objects. The receipt has its words."
            layer = LayerID(name.partition(".")[0])
            yield Objection(layer=layer, hold=Hold(verdict), rule=name, reason=reason)


def _effort(run: Run) -> int:
    """Return Buddhi's choice of effort, or before its turn one from the stakes and priority."""
    judgment = run.record(Judgment)
    effort = (judgment and judgment.effort) or effort_for(max(run.stakes, run.request.priority / 2))
    return list(Effort).index(choose_effort(effort, run.max_effort))


def _briefing(db: Connection, run: Run, layer: LayerID) -> dict[str, Any]:
    """What the model is shown. Each memory is quoted with its source."""
    action = run.request.action
    hits = run.recalled().hits
    rows = memories.by_id(db, [hit.id for hit in hits])
    data: dict[str, Any] = {"message": run.text[:MAX_CHARACTERS]}
    if layer not in (LayerID.MANAS, LayerID.CHITTA):
        data |= {
            "action": action and f"{action.name} {action.arguments}"[:MAX_CHARACTERS],
            "memories": [
                {
                    "quote": rows[hit.id].text[hit.start : hit.stop],
                    "source": rows[hit.id].provenance,
                }
                for hit in hits
                if hit.id in rows
            ],
            "constraints": run.agent.constraints,
            "lessons": [
                lesson[:MAX_LESSON_CHARACTERS]
                for lesson in ledger.lessons(db, run.precedents().lessons)
            ],
            "outcome": layer is LayerID.WITNESS and verdict_of(run).status,
        }
    return {name: value for name, value in data.items() if value}
