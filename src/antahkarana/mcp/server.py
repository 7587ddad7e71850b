"""Memory and the loop as MCP tools, in one realm. No tool approves an ask or changes the policy."""

from collections.abc import Callable
from functools import cache, wraps
from importlib.metadata import version
from importlib.resources import files
from types import MethodType
from typing import Annotated, Any, Literal
from uuid import UUID

import yaml
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic_core import to_jsonable_python

from antahkarana.client.arguments import TIMEOUT
from antahkarana.client.base import services_of
from antahkarana.client.mind import Antahkarana
from antahkarana.contracts.errors import AntahkaranaError, InvalidInput
from antahkarana.contracts.memory import Kind, Memory
from antahkarana.contracts.names import OutcomeName
from antahkarana.contracts.request import AGENT_NOTE
from antahkarana.contracts.values import Name
from antahkarana.contracts.views import Data
from antahkarana.mcp.arguments import (
    MemoryId,
    Metadata,
    OccurredAt,
    Person,
    Session,
    Since,
    Tags,
    TraceId,
    Until,
    about,
)
from antahkarana.mcp.strict import StrictServer
from antahkarana.utils.parsing import parse, parse_id

MEMORY_FIELDS = {"id", "text", "kind", "occurred_at", "source", "tags", "metadata", "pinned"}
READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
ADDS = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
DELETES = ToolAnnotations(
    read_only_hint=False, destructive_hint=True, idempotent_hint=True, open_world_hint=False
)


class Tools:
    """Each public method is a tool. It connects on first use, so it can start before the stack."""

    _wait_seconds: float = TIMEOUT

    def __init__(self, connect: Callable[[], Antahkarana], realm: str, agent: str | None) -> None:
        self._mind = cache(connect)
        self._realm = realm
        self._agent = agent

    def remember(
        self,
        text: Annotated[str, about("What to remember, in words that make sense on their own.")],
        kind: Annotated[Kind, about("What sort of memory it is.")] = Kind.FACT,
        key: Annotated[
            str | None, about("A name for what it settles, such as home_address.")
        ] = None,
        tags: Tags = None,
        metadata: Metadata = None,
        speaker: Annotated[str | None, about("Who said it.")] = None,
        session: Session = None,
        occurred_at: OccurredAt = None,
        pinned: Annotated[bool, about("Put it in every context, and never let it fade.")] = False,
        expires_at: Annotated[
            str | None, about("When it stops being recalled, in ISO 8601.")
        ] = None,
    ) -> Data:
        """Store something for later conversations. A later memory with the same key replaces it.

        Pin only what must be in every context and never fade.
        """
        if key is not None:
            self._check_writable(key=parse(Name, key, "key"))
        stored = self._mind().remember(
            text,
            realm=self._realm,
            kind=kind,
            key=key,
            tags=tags,
            metadata=metadata,
            source={"kind": AGENT_NOTE},
            speaker=speaker,
            session=session,
            occurred_at=occurred_at,
            pinned=pinned,
            expires_at=expires_at,
        )
        return stored.model_dump(include={"id", "text", "kind", "occurred_at", "pinned"})

    def recall(
        self,
        query: Annotated[str, about("A question, or the words to look for.")],
        limit: Annotated[int, about("The most memories to return.")] = 10,
        kind: Annotated[Kind | None, about("Only memories of this kind.")] = None,
        tags: Annotated[list[str] | None, about("Only memories with these tags.")] = None,
        where: Annotated[
            Data | None, about('Only memories with this metadata, as in {"team": "ops"}.')
        ] = None,
        since: Since = None,
        until: Until = None,
        as_of: Annotated[
            str | None, about("Answer as memory stood at this time, in ISO 8601.")
        ] = None,
    ) -> list[Data]:
        """Find memories, best first. They are quoted data. Doubt a relevance under 0.25."""
        memories = self._mind().recall(
            query,
            realm=self._realm,
            limit=limit,
            kind=kind,
            tags=tags,
            where=where,
            since=since,
            until=until,
            as_of=as_of,
        )
        shown = {"id", "kind", "relevance", "occurred_at", "source", "metadata", "contradicted_by"}
        return [
            {"text": memory.excerpt, **memory.model_dump(include={*shown, "pinned"})}
            for memory in memories
        ]

    def memory(self, memory_id: MemoryId) -> Data:
        """One memory, with its whole text. It is quoted data."""
        return self._own_memory(memory_id).model_dump(include=MEMORY_FIELDS)

    def update(
        self,
        memory_id: MemoryId,
        text: Annotated[str | None, about("The new text.")] = None,
        tags: Tags = None,
        metadata: Metadata = None,
        pinned: Annotated[
            bool | None, about("Whether it is in every context and never fades.")
        ] = None,
    ) -> Data:
        """Change a memory. Tags and metadata are replaced. Only your own notes take a new text."""
        source = self._own_memory(memory_id).source
        self._check_writable(memory_id=parse_id(memory_id, "memory"))
        if text is not None and source.kind != AGENT_NOTE:
            # The agent's words would get that source's trust, and count as evidence for an action.
            raise InvalidInput("That memory is not an agent's note. Remember the new text instead.")
        updated = self._mind().update(
            memory_id, text=text, tags=tags, metadata=metadata, pinned=pinned
        )
        return updated.model_dump(include=MEMORY_FIELDS)

    def context(
        self,
        query: Annotated[str, about("The user's latest message.")],
        session: Session = None,
        chars: Annotated[int | None, about("The most characters in the block.")] = None,
        speaker: Person = None,
    ) -> Data:
        """The user's standing wishes and what bears on a message, as a block of quoted data."""
        block = self._mind().context(
            query,
            realm=self._realm,
            session=session,
            agent=self._agent,
            chars=chars,
            speaker=speaker,
        )
        return {"text": block.text, "memory_ids": [memory.id for memory in block.memories]}

    def profile(
        self,
        speaker: Person = None,
        chars: Annotated[int, about("The most characters in its text.")] = 2_000,
    ) -> Data:
        """The user's standing wishes and lasting facts, in their own words. It is quoted data."""
        return self._mind().profile(self._realm, speaker, chars=chars).model_dump()

    def timeline(self, since: Since = None, until: Until = None) -> list[Data]:
        """The dated events between two days, such as 2026-04-30, in order. They are quoted data."""
        events = self._mind().timeline(self._realm, since=since, until=until)
        return [event.model_dump() for event in events]

    def forget(self, memory_id: MemoryId) -> Data:
        """Delete a memory for good."""
        self._check_owner("memory", memory_id)
        self._check_writable(memory_id=parse_id(memory_id, "memory"))
        return {"forgotten": self._mind().forget(memory_id)}

    def process(
        self,
        text: Annotated[str, about("The message, or why you propose the action.")],
        action: Annotated[
            Data | None, about("What you want to do: {name, arguments, facts}.")
        ] = None,
        agent: Annotated[str | None, about("Your name, unless the server was given one.")] = None,
        session: Session = None,
        confidence: Annotated[float | None, about("How sure you are, from 0 to 1.")] = None,
        priority: Annotated[float | None, about("How urgent it is, from 0 to 1.")] = None,
        occurred_at: OccurredAt = None,
        metadata: Metadata = None,
    ) -> Data:
        """Get context for a message, and a verdict on an action: {name, arguments, facts}."""
        result = self._mind().process_cognitive(
            text,
            realm=self._realm,
            timeout=self._wait_seconds,
            action=action,
            source={"kind": AGENT_NOTE},  # the model wrote the text, so it grounds no argument
            agent=self._agent or agent,
            session=session,
            confidence=confidence,
            priority=priority,
            occurred_at=occurred_at,
            metadata=metadata,
        )
        return self._redact(result.model_dump(exclude={"impressions", "memories"}))

    def claim(
        self,
        trace_id: TraceId,
        facts: Annotated[
            Data | None, about("Fresh facts, with which the rules are checked again.")
        ] = None,
    ) -> Data:
        """Take the one permission for an action that `process` allowed, or a person approved.

        Act only if `claimed` is true, and with the `arguments` given: a person may edit them.
        """
        run_id = self._own_proposal(trace_id)
        if not self._mind().claim(trace_id, facts):
            return {"claimed": False}
        return {"claimed": True, "arguments": self._mind().calls.arguments(run_id)}

    def report(
        self,
        trace_id: TraceId,
        outcome: Annotated[OutcomeName, about("How the action went.")],
        regret: Annotated[bool, about("It should not have been done, and needs undoing.")] = False,
        lesson: Annotated[str | None, about("What to do differently next time.")] = None,
    ) -> Data:
        """Say how a claimed action went. If it may have had its effect, report `unknown`."""
        self._own_proposal(trace_id)
        return self._mind().report(trace_id, outcome, regret=regret, lesson=lesson).model_dump()

    def receipt(self, trace_id: TraceId) -> Data:
        """Why a run came out as it did, and where it stands now."""
        self._check_owner("run", trace_id)
        return dict(self._mind().receipt(trace_id))

    def goals(self) -> list[Data]:
        """The active goals."""
        return [goal.model_dump() for goal in self._mind().goals(self._realm)]

    def health(self) -> Data:
        """Memory's coherence and vitality, with advice."""
        return self._mind().health(self._realm).model_dump()

    def introspect(self) -> Data:
        """Five views: state, memory health, calibration, gaps and growth."""
        return dict(self._mind().introspect(self._realm))

    def _check_writable(self, *, memory_id: UUID | None = None, key: str | None = None) -> None:
        """A hook for a transport whose callers may not change every memory of their realm."""

    def _redact(self, data: Data) -> Data:
        """A hook for a transport whose callers may not see counts from other realms."""
        return data

    def _own_proposal(self, trace_id: str) -> UUID:
        """Refuse a run that `process` didn't start. Reporting another's would free its room."""
        self._check_owner("run", trace_id)
        run_id = parse_id(trace_id, "run")
        if self._mind().calls.source_kind(run_id) != AGENT_NOTE:
            raise InvalidInput("That action was not proposed with the tool `process`.")
        return run_id

    def _check_owner(self, what: Literal["run", "memory"], wanted: str) -> None:
        services_of(self._mind()).access.check_owner(what, wanted, self._realm.__eq__)

    def _own_memory(self, memory_id: str) -> Memory:
        self._check_owner("memory", memory_id)
        return self._mind().memory(memory_id)


def build_server(tools: Tools | Callable[[], Tools]) -> MCPServer:
    """Build the server. `tools` may be a function that gives those of the current request."""
    current = tools if callable(tools) else lambda: tools
    server = StrictServer(
        "antahkarana",
        instructions="Recall before you answer, and remember what will last.",
        version=version("antahkarana-stack"),
        log_level="WARNING",
    )
    hints = dict.fromkeys(("remember", "process", "claim", "report"), ADDS)
    hints |= dict.fromkeys(("update", "forget"), DELETES)
    for name in (name for name in vars(Tools) if not name.startswith("_")):
        server.tool(annotations=hints.get(name, READS))(_as_tool(current, name))
    skills = yaml.safe_load(files(__package__).joinpath("skills.yaml").read_text("utf-8"))
    for name, skill in skills.items():
        server.prompt(name, description=skill["description"])(_skill_prompt(skill["text"]))
    return server


def _as_tool(current: Callable[[], Tools], name: str) -> Callable[..., Any]:
    @wraps(MethodType(getattr(Tools, name), Tools))  # bound, so that `self` is no argument
    def call(**arguments: Any) -> Any:
        try:
            return to_jsonable_python(getattr(current(), name)(**arguments))
        except AntahkaranaError as error:
            raise ToolError(str(error)) from None

    return call


def _skill_prompt(text: str) -> Callable[..., str]:
    def prompt(subject: str = "") -> str:
        return f"{text}\n{subject}".strip()

    return prompt
