"""Commands on memory."""

from pathlib import Path
from typing import Annotated

import typer

from antahkarana.cli.common import (
    Agent,
    AlsoRealms,
    AsJson,
    Limit,
    Metadata,
    Realm,
    Time,
    connect,
    flag,
    from_json,
    sdk_options,
    text_or_stdin,
)
from antahkarana.cli.output import fields, progress_bar, say, show, show_table
from antahkarana.contracts.errors import InvalidInput, NotFound

commands = typer.Typer()

Tags = Annotated[list[str] | None, typer.Option("--tag", help="Repeat it for more.")]
Where = Annotated[str | None, typer.Option(help="A filter on metadata, as JSON.")]


@commands.command()
def remember(
    ctx: typer.Context,
    text: Annotated[str, typer.Argument(help="What to remember, or - for standard input.")],
    realm: Realm = "default",
    kind: str | None = None,
    speaker: str | None = None,
    session: str | None = None,
    occurred_at: Time = None,
    tags: Tags = None,
    metadata: Metadata = None,
    provenance: Annotated[str, typer.Option(help="A source of the policy.")] = "default",
    visibility: Annotated[str | None, typer.Option(help="private, shared or global.")] = None,
    shared_with: Annotated[list[str] | None, typer.Option(help="A realm. Repeat it.")] = None,
    key: Annotated[str | None, typer.Option(help="It supersedes the memory with this key.")] = None,
    pinned: Annotated[bool, flag("--pinned", "It never fades, and is in every context.")] = False,
    expires_at: Time = None,
    as_json: AsJson = False,
) -> None:
    """Store a memory."""
    options = sdk_options(ctx, but=["text", "provenance"])
    memory = connect().remember(text_or_stdin(text), source={"provenance": provenance}, **options)
    show(memory, as_json, f"Remembered as {memory.id}")


@commands.command()
def add_messages(
    messages: Annotated[
        str, typer.Argument(help="A JSON list in the OpenAI form, or - for standard input.")
    ],
    realm: Realm = "default",
    session: str | None = None,
    as_json: AsJson = False,
) -> None:
    """Store what is new in a chat's messages."""
    chat = from_json(text_or_stdin(messages), "MESSAGES")
    stored = connect().add_messages(chat, realm=realm, session=session)
    show(stored, as_json, f"New memories: {len(stored)}")


@commands.command()
def recall(
    ctx: typer.Context,
    query: str,
    realm: Realm = "default",
    limit: Limit = 10,
    session: str | None = None,
    since: Time = None,
    until: Time = None,
    as_of: Time = None,
    now: Time = None,
    kind: str | None = None,
    tags: Tags = None,
    where: Where = None,
    also_realms: AlsoRealms = None,
    as_json: AsJson = False,
) -> None:
    """Find the memories that best match a query."""
    memories = connect().recall(**sdk_options(ctx))
    rows = ((f"{memory.relevance:.2f}", memory.excerpt, memory.id) for memory in memories)
    empty = "The realm has no such memory."
    show_table(memories, as_json, ("relevance", "memory", "id"), rows, empty)
    if memories and memories[0].keywords_only and not as_json:
        say("The embedder is down, so these were found by keywords alone.", "yellow")


@commands.command()
def context(
    ctx: typer.Context,
    query: str,
    realm: Realm = "default",
    session: str | None = None,
    agent: Agent = "default",
    speaker: Annotated[str | None, typer.Option(help="Whose facts apply.")] = None,
    now: Time = None,
    chars: Annotated[int | None, typer.Option(help="The most characters in the block.")] = None,
    also_realms: AlsoRealms = None,
    as_json: AsJson = False,
) -> None:
    """Show the block that a run would give a model. It stores no run and no memory."""
    block = connect().context(**sdk_options(ctx))
    show(block, as_json, block.text or "Nothing bears on that.")


@commands.command()
def profile(
    ctx: typer.Context,
    realm: Realm = "default",
    speaker: Annotated[str | None, typer.Option(help="Only this person's.")] = None,
    chars: Annotated[int, typer.Option(help="The most characters in the text.")] = 2_000,
    as_json: AsJson = False,
) -> None:
    """Show a realm's standing instructions, and what its people have told of themselves."""
    known = connect().profile(**sdk_options(ctx))
    show(known, as_json, known.text or "Nobody has told of themselves yet.")


@commands.command()
def timeline(
    ctx: typer.Context,
    realm: Realm = "default",
    since: Time = None,
    until: Time = None,
    as_json: AsJson = False,
) -> None:
    """List a realm's events, in the order in which they happen."""
    events = connect().timeline(**sdk_options(ctx))
    rows = ((str(each.first), str(each.last), each.text, each.memory_id) for each in events)
    show_table(events, as_json, ("first", "last", "event", "id"), rows, "Nothing has a date then.")


@commands.command()
def chitta(
    ctx: typer.Context,
    realm: Realm = "default",
    kind: str | None = None,
    since: Time = None,
    until: Time = None,
    faded: Annotated[bool, flag("--faded", "Those that can be restored.")] = False,
    limit: Limit = 20,
    also_realms: AlsoRealms = None,
    as_json: AsJson = False,
) -> None:
    """List a realm's latest memories."""
    memories = connect().memories(**sdk_options(ctx))
    rows = ((memory.occurred_at, memory.kind, memory.text[:200], memory.id) for memory in memories)
    empty = "The realm has no such memory. Try `antahkarana remember`."
    show_table(memories, as_json, ("when", "kind", "memory", "id"), rows, empty)


@commands.command("memory")
def show_memory(memory_id: str, as_json: AsJson = False) -> None:
    """Show one memory."""
    memory = connect().memory(memory_id)
    show(memory, as_json, lambda _: fields(memory.model_dump(mode="json", exclude_none=True)))


@commands.command()
def update(
    memory_id: str,
    text: Annotated[str | None, typer.Option(help="The new text, or - for standard input.")] = None,
    tags: Tags = None,
    no_tags: Annotated[bool, flag("--no-tags", "Remove all its tags.")] = False,
    metadata: Metadata = None,
    pinned: Annotated[bool | None, typer.Option(help="Pin it, or unpin it.")] = None,
    as_json: AsJson = False,
) -> None:
    """Change a memory, and keep its id. Tags and metadata replace the old ones."""
    if tags and no_tags:
        raise InvalidInput("Give --tag or --no-tags, and not both.")
    memory = connect().update(
        memory_id,
        text=text and text_or_stdin(text),
        tags=[] if no_tags else tags or None,
        metadata=from_json(metadata, "--metadata"),
        pinned=pinned,
    )
    show(memory, as_json, "Updated.")


@commands.command()
def forget(memory_id: str, as_json: AsJson = False) -> None:
    """Delete a memory, and erase the text of the runs that it came from."""
    if not (count := connect().forget(memory_id)):
        message = f"There is no memory with the id {memory_id[:64]!r}. See `antahkarana chitta`."
        raise NotFound(message)
    show({"forgotten": count}, as_json, f"Memories forgotten: {count}")


@commands.command()
def forget_where(
    ctx: typer.Context,
    realm: str,
    session: str | None = None,
    since: Time = None,
    until: Time = None,
    as_of: Time = None,
    kind: str | None = None,
    tags: Tags = None,
    where: Where = None,
    as_json: AsJson = False,
) -> None:
    """Delete all of a realm's memories that match the filters, with their history."""
    count = connect().forget_where(**sdk_options(ctx))
    show({"forgotten": count}, as_json, f"Memories forgotten: {count}")


@commands.command()
def erase(
    realm: str,
    dry_run: Annotated[bool, flag("--dry-run", "Count what would go, by table.")] = False,
    as_json: AsJson = False,
) -> None:
    """Cancel a realm's open runs, and permanently delete all its text."""
    if dry_run:
        held = connect().holdings(realm)
        show_table(held, as_json, ("table", "rows"), held.items(), "The realm holds nothing.")
        return
    count = connect().erase(realm)
    show({"forgotten": count}, as_json, f"Memories forgotten: {count}")


@commands.command()
def tensions(realm: Realm = "default", limit: Limit = 50, as_json: AsJson = False) -> None:
    """List the statements that seem to contradict each other."""
    pairs = connect().tensions(realm, limit=limit)
    rows = ((f"{pair.chance:.2f}", pair.older.text, pair.newer.text) for pair in pairs)
    show_table(pairs, as_json, ("chance", "older", "newer"), rows, "Nothing is in tension.")


@commands.command()
def index(folder: Path, realm: Realm = "default", as_json: AsJson = False) -> None:
    """Index a Python folder's symbols and call graph. It needs the extra `code`."""
    count = connect().index_code(folder, realm)
    show({"symbols": count}, as_json, f"Symbols indexed: {count}")


@commands.command()
def reembed(as_json: AsJson = False) -> None:
    """Change to the model in ANTAHKARANA_MODEL, and embed what has no vector. It can resume."""
    with progress_bar("Embedding") as advance:
        count = connect().reembed(advance)
    show({"embedded": count}, as_json, f"Passages embedded: {count}")
