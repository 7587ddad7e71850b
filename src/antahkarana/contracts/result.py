"""What an app gets back."""

from datetime import datetime
from typing import Any

from pydantic import computed_field

from antahkarana.contracts.documents import Citation
from antahkarana.contracts.memory import Recalled
from antahkarana.contracts.names import LayerID, Outcome, Status, Strategy
from antahkarana.contracts.request import Action
from antahkarana.contracts.signals import Impression
from antahkarana.contracts.values import Frozen


class CognitiveResult(Frozen, frozen=True):
    """A run that has ended or is held."""

    trace_id: str
    """The run's id, for `claim`, `report`, `receipt` and `trace`."""
    status: Status
    """How the run ended, or why it is waiting."""
    action: Action | None
    """The proposed action, if there was one."""
    block_reason: str | None
    """Why the run was stopped or held, if it was."""
    held_by: LayerID | None
    """The first layer that raised the strongest objection."""
    answer: str | None
    """The remembered text that answers the question, if one does."""
    confidence: float
    """From 0 to 1: how far the evidence supports the answer or the action."""
    strategy: Strategy | None
    """What the app is advised to do next."""
    plan: tuple[str, ...]
    """The strategy's steps, as sentences."""
    context: str
    """Text to add to the model's prompt. It is empty when there is nothing worth showing."""
    memories: tuple[Recalled, ...]
    """Every memory that `context` quotes, in its order."""
    karma_id: str | None
    """The id of the run's ledger entry, if it has one."""
    impressions: tuple[Impression, ...]
    """Each layer's decision, in order."""
    set_aside: tuple[str, ...] = ()
    """The ids of the memories that the message asks to have forgotten. They have faded, so
    `restore` undoes it and `forget` completes it."""
    documents: tuple[Citation, ...] = ()
    """The passages of documents that `context` quotes, in its order."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def allowed(self) -> bool:
        """Whether there is an action, and it may be claimed."""
        return self.action is not None and self.status is Status.COMPLETED

    @computed_field  # type: ignore[prop-decorator]
    @property
    def blocked(self) -> bool:
        """Whether the run was denied or rejected."""
        return self.status is Status.BLOCKED


class GivenAnswer(Frozen, frozen=True):
    """What one person said to an ask."""

    by: str
    """Who answered."""
    approved: bool
    """True for a yes, and False for a no."""
    reason: str | None
    """Why, if they said."""
    at: datetime
    """When they answered."""
    edited: bool
    """Whether they changed the arguments."""
    void: bool
    """Whether the arguments have been changed since, so that it no longer counts."""
    via: str | None = None
    """The `delegate` key that answered for them."""
    standing_approval_id: str | None = None
    """Their standing approval, if that gave the answer."""


class Requirement(Frozen, frozen=True):
    """One reason why a person is needed, and whose yes it takes."""

    rule: str
    """The id of the rule or limit, or the name of the built-in check."""
    reason: str
    """The explanation."""
    approvers: str | None
    """The group whose members may answer, or None for anyone."""
    members: tuple[str, ...]
    """That group's members."""
    quorum: int
    """How many must say yes."""
    approved_by: tuple[str, ...]
    """Those whose yes counts so far."""
    escalated_to: str | None = None
    """A second group that may answer by now. `members` has its members too."""
    standing_for: str | None = None
    """The longest time for which a standing approval may be granted, or None if none may."""


class Ask(Frozen, frozen=True):
    """An action that is waiting for a person's approval."""

    trace_id: str
    """The run's id, for `approve` or `reject`."""
    realm: str
    """The user, project or tenant that it belongs to, such as `acme/7`."""
    agent: str
    """The agent that proposed the action."""
    text: str
    """The run's message."""
    action: Action
    """The proposed action."""
    evidence_ids: tuple[str, ...]
    """The evidence that the request cited."""
    question: str
    """The question to show the approver."""
    reasons: tuple[str, ...]
    """Every reason why approval is needed."""
    options: tuple[str, ...]
    """The possible answers."""
    recommended: str | None
    """What people in this realm have lately answered to the same ask, if they all agreed."""
    admitted: bool
    """False when the day's budget of asks was used up. It can still be answered."""
    asked_at: datetime
    """When approval was requested."""
    expires_at: datetime
    """When the run expires if nobody answers."""
    description: str | None = None
    """What the action does, as the current policy describes it."""
    link: str = ""
    """The ask's page in the console. Opening it answers nothing."""
    version: int = 0
    """How often the arguments have been edited. Pass it to `approve`."""
    original_arguments: dict[str, Any] | None = None
    """The arguments before the first edit, if there was one."""
    answers: tuple[GivenAnswer, ...] = ()
    """What people have said so far, oldest first."""
    requirements: tuple[Requirement, ...] = ()
    """Each of the `reasons`, with who may answer it and who has."""
    recommended_because: str | None = None
    """The earlier answers on which `recommended` rests, in a sentence."""
    obstacles: tuple[str, ...] = ()
    """Why a yes would be refused right now: a halt, a full limit, or a rule over history."""
    identical_waiting: tuple[str, ...] = ()
    """The realm's other runs that wait with the same action and arguments."""
    identical_approved: tuple[str, ...] = ()
    """Those with the same that were approved in the last day."""


class Answer(Frozen, frozen=True):
    """What came of a person's answer to an ask."""

    trace_id: str
    """The run that was answered."""
    approved: bool
    """True for an approval, and False for a rejection."""
    by: str
    """Who answered."""
    at: datetime
    """When they answered."""
    first: bool
    """False if this call changed nothing. The other fields then give the answer that stands."""
    reason: str | None = None
    """Why, if they said."""
    needed: int = 0
    """How many more must say yes. After an edit, the run's next result tells for sure."""
    standing_approval_id: str | None = None
    """The standing approval that this call granted."""


class AnswerOutcome(Frozen, frozen=True):
    """What came of one of several answers."""

    trace_id: str
    """The run that was to be answered."""
    answer: Answer | None = None
    """The answer that stands, unless there was an error."""
    error: str | None = None
    """Why this ask could not be answered."""


class LedgerEntry(Frozen, frozen=True):
    """The record of a run's action: its verdict, claim and outcome."""

    id: str
    """The entry's id, which is the result's `karma_id`."""
    trace_id: str
    """The run that proposed the action."""
    realm: str
    """The user, project or tenant that it belongs to, such as `acme/7`."""
    agent: str
    """The agent that proposed the action."""
    action: str | None
    """The action's name."""
    verdict: Status
    """The status that the run was given."""
    created_at: datetime
    """When the entry was made."""
    claimable_until: datetime | None
    """The deadline for claiming an allowed action."""
    claimed_at: datetime | None
    """When the action was claimed, if it was."""
    refusal: str | None
    """Why the last claim was refused, or why the permission was withdrawn."""
    outcome: Outcome | None
    """How the action ended, once that is known."""
    regret: bool
    """Whether the app reported that the action should not have been taken."""
    lesson: str | None
    """The app's note, which is shown in the context of similar actions."""
    rollback: str | None
    """`open` after a regret, then `done`."""


class ActionStatus(Frozen, frozen=True):
    """What has become of a run's action since it was proposed."""

    edited: bool
    """Whether an approver has changed its arguments."""
    claimed: bool
    """Whether it has been claimed."""
    refusal: str | None
    """Why the last claim was refused, or why the permission was withdrawn."""
    outcome: Outcome | None
    """How it ended, once that is known."""


class Goal(Frozen, frozen=True):
    """A goal that a realm's actions are checked against."""

    id: str
    """The id to pass to `complete_goal` or `drop_goal`."""
    realm: str
    """The user, project or tenant that it belongs to, such as `acme/7`."""
    text: str
    """The goal, in words."""
    status: str
    """`active`, `completed` or `dropped`."""
    created_at: datetime
    """When the goal was added."""


class Focus(Frozen, frozen=True):
    """A focus lock. While it lasts, off-topic input that isn't urgent is deferred."""

    id: str
    """The lock's id."""
    realm: str
    """The realm that is locked."""
    topic: str
    """What input must be about to go through."""
    started_at: datetime
    """When the lock began."""
    until: datetime
    """When the lock ends, or ended."""


class Difference(Frozen, frozen=True):
    """A value that differs between a run and its replay."""

    layer: LayerID | None
    """The layer whose decision differs, or None for the run as a whole."""
    field: str
    """The name of the value."""
    before: Any
    """The value in the original run."""
    after: Any
    """The value in the replay."""


class Replay(Frozen, frozen=True):
    """The result of deciding a past run again from its recorded inputs."""

    trace_id: str
    """The run that was replayed."""
    erased: bool = False
    """The run's text is gone, so it can't be decided again."""
    before: Status
    """The original status."""
    after: Status | None
    """The status in the replay, or None if the run was erased."""
    reason: str | None = None
    """Why the replay was held, or why it could not be done."""
    differences: tuple[Difference, ...] = ()
    """Every value that changed."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def same(self) -> bool:
        """Whether the replay reproduced the original run."""
        return not self.erased and not self.differences
