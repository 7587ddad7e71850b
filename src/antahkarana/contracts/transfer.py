"""Import and export. The export format is stable: fields may be added, but never changed."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, Literal, NamedTuple, Self
from uuid import UUID

from pydantic import Field

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.memory import Form, Link, Note, Origin
from antahkarana.contracts.request import digest
from antahkarana.contracts.values import Frozen, Moment, Name, Text, UnitFloat

STATE = "antahkarana"
"""The key of an exported memory that holds its `ExportState`."""


TABLE = "antahkarana_table"
"""The key of an exported record that is no memory."""


class DateOrder(StrEnum):
    """How to read an ambiguous date, such as 03/04/26."""

    DMY = "dmy"
    """Day, month, year."""
    MDY = "mdy"
    """Month, day, year."""
    YMD = "ymd"
    """Year, month, day."""


class Format(StrEnum):
    """The detected format of an imported file."""

    TABLE = "table"
    """CSV or TSV."""
    JSON = "json"
    """JSON or JSON Lines, including chat logs and exports."""
    NOTES = "notes"
    """Documents: Markdown, plain text, HTML, PDF or Word, including an Obsidian vault."""
    XLSX = "xlsx"
    """An Excel workbook."""
    CHATGPT = "chatgpt"
    """ChatGPT's data export."""
    CLAUDE_AI = "claude.ai"
    """Claude.ai's data export."""
    CLAUDE_CODE = "claude-code"
    """Claude Code's transcripts."""
    SLACK = "slack"
    """A Slack export, or one day's file from it."""
    WHATSAPP = "whatsapp"
    """A chat exported from WhatsApp."""
    MEM0 = "mem0"
    """Memories listed by mem0."""
    MCP_MEMORY = "mcp-memory"
    """The MCP memory server's knowledge graph."""


class ImportOptions(Frozen, frozen=True):
    """How to read a file."""

    realm: Name | None = None
    """Store every row in this realm, in place of the rows' own."""
    name: Name | None = None
    """The name of a file that comes as a stream. A document is known by it when it comes again."""
    may_use_default: bool = True
    """Whether a file that names no realm goes into `default`."""
    dates: DateOrder | None = None
    """How to read ambiguous dates."""
    encoding: Name | None = None
    """The text encoding. None detects it."""
    columns: dict[Name, Name] = {}
    """Maps an argument of `remember` to the file's column, as in `{"text": "Note"}`."""


def columns_from(options: Sequence[str]) -> dict[str, str]:
    """Parse options such as `text=Note`, from a command line or a query string."""
    if not all("=" in option for option in options):
        raise InvalidInput("--column takes an argument and a column, as in --column text=Note.")
    return dict(option.split("=", 1) for option in options)


class Problem(Frozen, frozen=True):
    """A row that could not be imported."""

    line: int
    """Its line number in the file."""
    item: int | None
    """Its position among the file's JSON items, where that applies."""
    message: str
    """Where the row is, and what is wrong with it."""


class PreviewRow(Frozen, frozen=True):
    """A row as it would be stored."""

    text: str
    """The first 200 characters of its text."""
    speaker: str | None
    """Who said it."""
    occurred_at: Moment | None
    """When it happened, if the file says."""
    session: str | None
    """Its conversation."""


class ImportReport(Frozen, frozen=True):
    """What an import did."""

    format: Format
    """The format that the file was read as. For a mixed folder or zip, that of most rows."""
    added: int
    """The number of memories added, or in a dry run that would be. A document's piece is one."""
    known: int
    """The number of rows that were already stored, or that the file repeats."""
    wordless: int
    """The number of chat messages with no text, such as tool calls."""
    bad: int
    """The number of rows that could not be imported."""
    problems: tuple[Problem, ...]
    """The first thousand of the bad rows."""
    realms: tuple[str, ...]
    """The first twenty realms, to help check that the file was read as intended."""
    metadata_keys: tuple[str, ...]
    """The first twenty columns or keys that were kept as metadata."""
    dry_run: bool
    """Whether this was a check that stored nothing."""
    skipped: dict[str, int] = {}
    """The number of rows left out on purpose, by reason. It includes the `wordless` ones."""
    skipped_files: dict[str, int] = {}
    """The number of files in a folder or zip that were not read, by reason."""
    preview: tuple[PreviewRow, ...] = ()
    """In a dry run, the first five rows."""


class Edge(Frozen, frozen=True):
    """An exported link to another memory."""

    other: UUID
    """The other memory's id."""
    kind: Link
    """The kind of link."""
    outgoing: bool
    """Whether the link points from this memory to the other."""
    weight: UnitFloat
    """The link's strength, from 0 to 1."""


class PiecePlace(NamedTuple):
    """A piece's place in its document, and that document's revision and origin."""

    revision: Annotated[int, Field(ge=1, lt=2**31)]
    place: Annotated[int, Field(ge=0, lt=2**31)]
    synced: bool
    path_hash: Annotated[str, Field(pattern="^([0-9a-f]{2}){1,32}$")] | None


class ExportState(Frozen, frozen=True):
    """The part of an exported memory that `remember` has no argument for."""

    format: Literal[1]
    """The version of the export format."""
    id: UUID = Field(exclude=True)
    """The memory's id."""
    origin: Origin
    """What wrote the memory."""
    digest: Annotated[str, Field(pattern="^[0-9a-f]{32}$")]
    """A hash of the write that created it, so that a repeat of that write is recognised."""
    created_at: Moment
    """When it was stored."""
    stated_at: Moment
    """When it was last stated."""
    used_at: Moment
    """When it was last used."""
    superseded_at: Moment | None
    """When a later memory replaced it."""
    has_day: bool = True
    """Whether its relative dates count from its `occurred_at`."""
    faded_at: Moment | None
    """When it faded."""
    belief_mean: UnitFloat
    """The estimated chance that it is true."""
    belief_variance: UnitFloat
    """The uncertainty of that estimate."""
    observations: Annotated[int, Field(ge=0, lt=2**31)]
    """How many times it has been stated or confirmed."""
    refutations: Annotated[int, Field(ge=0, lt=2**31)] = 0
    """How many times feedback has marked it wrong."""
    form: Form = Form.STATEMENT
    """Whether it tells something, only asks, or is consent or small talk."""
    lasting: bool = False
    """Whether it is an episode that never fades."""
    revised_at: Moment | None = None
    """When `update` gave it its present text."""
    short_form: Text | None
    """A shorter wording of its text."""
    triplet: tuple[Name, Name, Name] | None
    """Its subject, predicate and object, if it is a triplet."""
    edges: tuple[Edge, ...]
    """Its links to memories that come earlier in the export."""
    piece: PiecePlace | None = None
    """For a piece of a document, where it stands."""

    def moved(self, note: Note) -> tuple[Note, Self]:
        """Return copies with new ids, for import into another realm.

        Each new id is derived from the old id and the realm, so that links between memories still
        match.
        """

        def new(old: UUID) -> UUID:
            return UUID(int=old.int ^ int.from_bytes(digest(note.realm)[:7]))

        cited = {str(edge.other) for edge in self.edges if edge.kind is Link.CITES}
        evidence = tuple(
            str(new(UUID(cited_id))) if cited_id in cited else cited_id
            for cited_id in note.source.evidence_ids
        )
        source = note.source.model_copy(update={"evidence_ids": evidence})
        edges = tuple(edge.model_copy(update={"other": new(edge.other)}) for edge in self.edges)
        return (
            note.model_copy(update={"source": source}),
            self.model_copy(update={"id": new(self.id), "edges": edges}),
        )
