"""The names of the layers, their groups, and a run's statuses and outcomes."""

from enum import StrEnum
from typing import Literal, Self

from antahkarana.contracts.errors import InvalidInput


class LayerID(StrEnum):
    """The layers, in their canonical order."""

    PRANA = "prana"
    """Admission: queues runs and decides when each starts."""
    INDRIYA = "indriya"
    """Perception: cleans the input and checks its source's trust."""
    DHARANA = "dharana"
    """Focus: defers off-topic input during a focus lock."""
    MANAS = "manas"
    """Attention: recalls relevant memories and scores salience."""
    AHAMKARA = "ahamkara"
    """Identity: checks the agent's role and who it acts for."""
    SANKALPA = "sankalpa"
    """Goals: checks an action against the realm's goals."""
    BUDDHI = "buddhi"
    """Judgment: chooses the strategy, confidence and effort."""
    BHAVA = "bhava"
    """Pressure: reduces work under load, and defers risky actions after failures."""
    VIVEKA = "viveka"
    """Policy: checks an action against the policy's rules."""
    SABHA = "sabha"
    """Council: votes on high-stakes actions."""
    KARMA = "karma"
    """Ledger: records actions and their outcomes."""
    CHITTA = "chitta"
    """Memory: decides what a run adds to memory."""
    WITNESS = "witness"
    """Audit: scores the run's quality and flags it for review."""

    @classmethod
    def _missing_(cls, value: object) -> Self:
        name = str(value).strip().lower()
        if layer := cls.__members__.get(_ALIASES.get(name, name).upper()):
            return layer
        raise InvalidInput(f"There is no layer {value!r}. The layers are {', '.join(cls)}.")


_ALIASES = {"dhyana": "dharana", "bhava_monitor": "bhava", "atman": "witness", "sakshi": "witness"}

GLOSS = {
    LayerID.PRANA: "admission",
    LayerID.INDRIYA: "perception",
    LayerID.DHARANA: "focus",
    LayerID.MANAS: "attention",
    LayerID.AHAMKARA: "identity",
    LayerID.SANKALPA: "goals",
    LayerID.BUDDHI: "judgment",
    LayerID.BHAVA: "pressure",
    LayerID.VIVEKA: "policy",
    LayerID.SABHA: "council",
    LayerID.KARMA: "ledger",
    LayerID.CHITTA: "memory",
    LayerID.WITNESS: "audit",
}
"""Each layer's plain name."""


class Group(StrEnum):
    """A group of layers that share a Celery task, queue and worker.

    Runs visit them in this order.
    """

    SENSE = "sense"
    ATTEND = "attend"
    ALIGN = "align"
    DECIDE = "decide"
    GUARD = "guard"
    LEARN = "learn"
    REFLECT = "reflect"


class Status(StrEnum):
    """The state of a run."""

    QUEUED = "queued"
    """Accepted, and waiting to start."""
    RUNNING = "running"
    """Going through the layers."""
    COMPLETED = "completed"
    """Ended with no objection. Its action, if any, may be claimed."""
    BLOCKED = "blocked"
    """Denied by a layer or rejected by a person."""
    DEFERRED = "deferred"
    """Put off by a focus lock, pressure, the budget of asks, a rule or missing evidence."""
    AWAITING_APPROVAL = "awaiting_approval"
    """Waiting for a person to approve or reject its action."""
    DISCARDED = "discarded"
    """Dropped by one of the policy's discard rules, withdrawn, or erased before it ended."""
    EXPIRED = "expired"
    """Its `ttl` passed before it ended."""
    FAILED = "failed"
    """An error stopped it, even after retries."""


IN_PROGRESS = (Status.QUEUED, Status.RUNNING)


class Strategy(StrEnum):
    """What the app is advised to do next."""

    ANSWER_FROM_MEMORY = "answer_from_memory"
    """The recalled memories answer the question."""
    SEARCH_MORE = "search_more"
    """The memories are related but may not answer it, so try another source."""
    ASK_USER = "ask_user"
    """Memory holds no answer."""
    ACT = "act"
    """Carry out the action if it is allowed, or simply reply."""
    ESCALATE_TO_HUMAN = "escalate_to_human"
    """Wait for a person's decision."""
    DISCARD = "discard"
    """Do nothing."""


class Hold(StrEnum):
    """How an objection stops a run. The strongest comes first.

    An approval lifts only `ASK`, so every hold that must survive an approval outranks it.
    """

    EXPIRE = "expire"
    """The run's `ttl` has passed."""
    DENY = "deny"
    """The action is refused."""
    DEFER = "defer"
    """The run ends. The app may propose the action again with what was missing."""
    WAIT = "wait"
    """The run resumes by itself when the focus lock or the pressure ends."""
    ASK = "ask"
    """The run waits for a person's approval."""
    DISCARD = "discard"
    """The run is dropped as not worth acting on."""


class Outcome(StrEnum):
    """How a claimed action ended."""

    SUCCESS = "success"
    """The action was carried out."""
    FAILURE = "failure"
    """The action had no effect, so it can be tried again."""
    UNKNOWN = "unknown"
    """The side effect may or may not have happened."""


OutcomeName = Literal["success", "failure", "unknown"]


class Mode(StrEnum):
    """Whether a policy, a rule or a limit holds actions."""

    ENFORCE = "enforce"
    """Its objections hold the action."""
    SHADOW = "shadow"
    """Its objections hold nothing, and are listed in the receipt's `shadow`."""
