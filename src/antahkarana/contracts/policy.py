"""The policy document. `antahkarana.policy` reads it from a file and evaluates it."""

import hashlib
import re
from datetime import timedelta
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema

from antahkarana.contracts.names import Mode
from antahkarana.contracts.request import DEFAULT
from antahkarana.contracts.values import Frozen, Json, Name, Names, Seconds, Text, UnitFloat

HIGH_STAKES = 0.6
"""From these stakes up, the council votes on an action and pressure can defer it."""
DEFAULT_TRUST = 0.7

Expression = Annotated[Text, Field(max_length=10_000)]
Sentence = Annotated[Text, Field(max_length=1_000)]
_ONE_OR_MANY = {"type": ["string", "array"], "items": {"type": "string"}}
NameList = Annotated[Names, WithJsonSchema(_ONE_OR_MANY)]
Count = Annotated[int, Field(ge=1)]
_any_case = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)


MAX_WINDOW = timedelta(days=366)
_WINDOW = r"^([0-9]{1,8}(?:\.[0-9]+)?) ?([smhd])$"
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}


def duration_of(window: str) -> timedelta:
    if not (written := re.match(_WINDOW, window)):
        raise ValueError("must be a number and one of s, m, h or d, as in 24h")
    duration = timedelta(**{_UNITS[written[2]]: float(written[1])})
    if not timedelta(0) < duration <= MAX_WINDOW:
        raise ValueError(f"must be longer than 0s, and {MAX_WINDOW.days}d at most")
    return duration


def _checked_window(window: object) -> str:
    duration_of(str(window))
    return str(window)


def _checked_path(path: str) -> str:
    if not all(path.split(".")):
        raise ValueError("must be an argument's name, or a path such as lines.*.account")
    return path


Window = Annotated[
    str, BeforeValidator(_checked_window), Field(json_schema_extra={"pattern": _WINDOW})
]
ArgumentPaths = Annotated[NameList, AfterValidator(lambda paths: tuple(map(_checked_path, paths)))]
AnyCaseMode = Annotated[Mode, _any_case]


class _Section(Frozen, frozen=True, use_attribute_docstrings=True):
    """The docstrings become the descriptions in the policy's JSON Schema."""


def hash_provenance(provenance: str) -> str:
    """Hash a provenance for a run's record.

    It may be personal data, such as an e-mail address, and the record is kept after the memory is
    erased.
    """
    return hashlib.blake2b(provenance.encode(), digest_size=8).hexdigest()


class Agent(_Section, frozen=True):
    """What one agent is for, and what it may do."""

    role: Sentence | None = None
    """A description of its job, which is shown to the model."""
    actions: NameList | None = None
    """The actions that it may take. None means every declared action."""
    min_trust: UnitFloat = 0.5
    """A source that is trusted less than this can't make it act or write memory."""
    on_drift: Annotated[Literal["note", "ask", "deny"], _any_case] = "note"
    """What happens when an action is unrelated to the realm's goals."""
    constraints: tuple[Sentence, ...] = ()
    """Instructions that are shown to the model. Only rules are enforced."""
    delegators: NameList = ()
    """Who may be named in a request's `on_behalf_of`."""


class DeclaredAction(_Section, frozen=True):
    """The settings of an action."""

    stakes: UnitFloat = 0.3
    """How much harm a mistake would do, from 0 to 1. From 0.6 it is high-stakes."""
    valid_for: Seconds = 900
    """The seconds within which an allowed action must be claimed."""
    needs_evidence: bool = False
    """Defer the action unless it cites evidence or a memory supports it."""
    description: Sentence | None = None
    """What the action does, in a sentence. Goal drift reads it, and approvers see it."""
    arguments: Json | None = None
    """A JSON Schema that the arguments must match."""
    read_only: bool = False
    """Whether it changes nothing. Rules still apply, but it needs no claim and may be repeated."""
    grounded: ArgumentPaths = ()
    """The arguments whose values must occur in something trusted. Otherwise a person is asked."""


class Escalation(_Section, frozen=True):
    """Who else may answer an ask that has waited."""

    after: Window
    """How long it waits first, as in 8h."""
    to: Name
    """A group under the policy's `approvers`."""


class StandingAllowance(_Section, frozen=True):
    """Lets a rule's approvers say yes to later asks too."""

    max_for: Window
    """The longest time for which they may, as in 30d."""


class Asking(_Section, frozen=True):
    """What a rule or a limit with `otherwise: ask` says of its asks."""

    approvers: Name | None = None
    """The group under the policy's `approvers` whose members may answer. None means anyone."""
    quorum: Count = 1
    """How many different people must say yes."""
    remind: Window | None = None
    """After this long with no answer, the event `ask.reminder` is sent, once."""
    escalate: Escalation | None = None
    """A second group, which may answer too after some time. `ask.escalated` is sent then."""
    expires: Window | None = None
    """The ask's life. A shorter `ttl`, other than the default, comes first. None means `ttl`."""


class Rule(Asking, frozen=True):
    """A condition that actions must meet."""

    id: Name
    """A unique name, which appears in receipts."""
    actions: NameList | None = None
    """The actions that it applies to. None means every action."""
    require: Expression | None = None
    """A CEL expression that must be true."""
    check: Name | None = None
    """In place of `require`, the name of a function of yours that must find nothing wrong."""
    otherwise: Annotated[Literal["deny", "ask", "defer"], _any_case] = "deny"
    """What happens when it is false. A rule that can't be evaluated always denies."""
    text: Sentence | None = None
    """The reason to show when it is false."""
    standing: StandingAllowance | None = None
    """Whether its approvers may grant standing approvals. None means that they may not."""
    mode: AnyCaseMode | None = None
    """None means the policy's."""


class ActionLimit(Asking, frozen=True):
    """A ceiling on how many actions, or how much, within a sliding window."""

    id: Name
    """A unique name, which appears in receipts."""
    actions: NameList | None = None
    """The actions that it counts together. None means every action."""
    sum: Expression | None = None
    """A CEL expression for an action's amount. With None, each action counts as 1."""
    max: Annotated[
        Annotated[float, Field(ge=0)] | Annotated[str, Field(pattern=r"^params\.\w+$")],
        Field(union_mode="left_to_right"),
    ]
    """The greatest total within the window: a number, or `params.NAME`."""
    per: Expression = "realm"
    """A CEL expression that gives a string. Each string has a total, however it is spelt."""
    window: Window
    """A number and s, m, h or d, as in 24h."""
    otherwise: Annotated[Literal["deny", "ask"], _any_case] = "deny"
    """What happens to an action for which there is no room."""
    mode: AnyCaseMode | None = None
    """None means the policy's."""

    @property
    def is_per_realm(self) -> bool:
        """Whether each realm has its own total. Under any other `per`, realms may share one."""
        return self.per == "realm"

    @property
    def is_per_tenant(self) -> bool:
        """Whether each tenant has its own total."""
        return self.per == "tenant"

    @property
    def parameter(self) -> str | None:
        """The name of the parameter that gives its `max`, if one does."""
        return self.max.removeprefix("params.") if isinstance(self.max, str) else None

    @property
    def duration(self) -> timedelta:
        """The length of the window."""
        return duration_of(self.window)


class Allocation(_Section, frozen=True):
    """One scope's share of the budget of asks."""

    weight: float = Field(default=1.0, ge=0)
    """Multiplies the scope's ceiling."""
    ceiling: Count | None = None
    """The scope's own ceiling. None means that of the whole budget."""


class AskBudget(_Section, frozen=True):
    """Limits how often people are asked for approval."""

    asks_per_day: Count
    """The ceiling for one UTC day. Only asks with very high stakes exceed it."""
    per_realm: Count | None = None
    """The ceiling for each agent within one realm."""
    per_tenant: Count | None = None
    """The ceiling for each agent within one tenant."""
    scopes: dict[Name, Allocation] = {}
    """Shares for particular scopes, each written as `agent`, `agent/tenant` or `agent/realm`."""
    exclude: NameList = ()
    """Provenances whose asks are never admitted."""


def _or_defaults(section: type[_Section]) -> BeforeValidator:
    """A name with nothing after it in YAML has the default settings."""
    return BeforeValidator(
        lambda settings: {} if settings is None else settings, json_schema_input_type=section | None
    )


_number_as_name = BeforeValidator(lambda name: str(name) if type(name) in (int, float) else name)


class Policy(_Section, frozen=True):
    """Which agents may take which actions, and on what conditions."""

    version: Annotated[Name, _number_as_name, WithJsonSchema({"type": ["string", "number"]})]
    """Your name for this version, which appears in receipts."""
    mode: AnyCaseMode = Mode.ENFORCE
    """In shadow mode the policy holds nothing, apart from rules and limits set to `enforce`."""
    undeclared: Annotated[Literal["deny", "ask", "allow"], _any_case] = "deny"
    """What happens to an action that is not listed under `actions`."""
    sources: dict[Name, UnitFloat] = {}
    """The trust of each provenance or tool, from 0 to 1. `default` covers the unlisted ones, but
    only a listed one's results ground a value, and only its ids are evidence."""
    agents: dict[Name, Annotated[Agent, _or_defaults(Agent)]] | None = None
    """The agents, by name. None lets any agent take any declared action."""
    actions: dict[Name, Annotated[DeclaredAction, _or_defaults(DeclaredAction)]] = {}
    """The declared actions, by name."""
    approvers: dict[Name, NameList] = {}
    """Groups of people, by name. Over HTTP and in the console, a person's name is their key's.
    Each tenant names its own members for a group that is empty here."""
    params: dict[Name, Json] = {}
    """A JSON Schema with a `default` for each value that a tenant may set. Rules read them as
    `params.NAME`."""
    variables: dict[Name, Expression] = {}
    """Named CEL expressions, which others read as `vars.NAME`. Each is evaluated only if read."""
    rules: tuple[Rule, ...] = ()
    """The rules, which are evaluated in order."""
    limits: tuple[ActionLimit, ...] = ()
    """Ceilings on totals over time."""
    discard: tuple[Expression, ...] = ()
    """CEL expressions. A run that matches one is discarded."""
    budget: AskBudget | None = None
    """The limit on asks. None admits every ask."""

    def mode_of(self, own: Mode | None) -> Mode:
        """The mode that applies to a rule, a limit or an objection with this mode of its own."""
        return own or self.mode

    def trust(self, provenance: str) -> float:
        """The trust that this policy gives a provenance."""
        sources = self.sources
        return sources[provenance] if provenance in sources else sources.get(DEFAULT, DEFAULT_TRUST)

    def is_trusted(self, provenance: str, agent: str) -> bool:
        """Whether an agent may rely on what comes from a provenance."""
        return self.trust(provenance) >= self.agent(agent).min_trust

    def vouches_for(self, source: str | None, agent: str) -> bool:
        """Whether `sources` trusts a source by name. Its `default` vouches for nothing."""
        return bool(source and self.lists(source) and self.is_trusted(source, agent))

    def lists(self, source: str) -> bool:
        """Whether `sources` has an entry for this very source."""
        return source != DEFAULT and source in self.sources

    def source_of_result(self, provenance: str, tool: str) -> str:
        """The source of a tool's result: its provenance if that is listed, or else the tool."""
        return tool if self.lists(tool) and not self.lists(provenance) else provenance

    def trust_by_hash(self, hashed: str) -> float:
        """Like `trust`, for the hashed provenance in a run's record."""
        return self.trust(self.unhashed(hashed))

    def unhashed(self, hashed: str) -> str:
        """The declared source with this hash, or the hash itself if none has it."""
        names = (name for name in self.sources if hash_provenance(name) == hashed)
        return next(names, hashed)

    def agent(self, name: str) -> Agent:
        """An agent's settings.

        If the policy declares agents, an undeclared one may take no action.
        """
        return _ANY_AGENT if self.agents is None else self.agents.get(name, _UNDECLARED_AGENT)

    def action(self, name: str) -> DeclaredAction:
        """An action's settings, or the defaults if it is not declared."""
        return self.actions.get(name, _ANY_ACTION)

    def actions_of(self, agent: str) -> tuple[str, ...]:
        """The actions that an agent may take."""
        listed = self.agent(agent).actions
        return tuple(self.actions) if listed is None else listed


_ANY_AGENT = Agent()
_UNDECLARED_AGENT = Agent(actions=())
_ANY_ACTION = DeclaredAction()
