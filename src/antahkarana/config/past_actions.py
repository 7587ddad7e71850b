"""Keeps what rules and limits need of an action, when its run is forgotten or dropped.

Numbers and booleans always stay. A string stays only if the policy reads it, and does more than
compare it with a given value. Any other leaves a placeholder.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.config.cache import PolicyCache
from antahkarana.contracts.errors import InvalidInput
from antahkarana.models.admin import versions
from antahkarana.models.gate import past_actions
from antahkarana.models.gate.past_actions import Kept, StoredAction
from antahkarana.models.gate.selecting import Reach
from antahkarana.policy.placeholders import without_words
from antahkarana.policy.rulebook import Rulebook
from antahkarana.policy.selections import Path

GRACE = timedelta(days=30)
"""What a rule needed is kept for this long after the rule has gone, in case it comes back."""


def keep_forgotten(db: Connection, run_ids: Sequence[UUID]) -> None:
    """Keep what rules need of these runs' actions. Call it before their words are deleted."""
    if actions := past_actions.of_runs(db, run_ids):
        current = rulebooks_since(db, PolicyCache(), None)
        past_actions.put(db, [_kept(action, current, forgotten=True) for action in actions])


def keep_dropped(db: Connection, rulebooks: Sequence[Rulebook], run_ids: Sequence[UUID]) -> None:
    """Keep what `rulebooks` need of these runs' actions. Call it before the runs are deleted."""
    actions = past_actions.of_runs(db, run_ids)
    past_actions.put(db, [_kept(action, rulebooks, forgotten=False) for action in actions])
    declared = (item for rulebook in rulebooks for item in rulebook.policy.actions.items())
    past_actions.detach(db, run_ids, read_only={name for name, each in declared if each.read_only})


def drop_unread_words(
    db: Connection, rulebooks: Sequence[Rulebook], after: UUID, limit: int
) -> UUID | None:
    """Hash the words that no rule reads any more, in a page of actions. Returns the last one."""
    page = past_actions.with_words(db, after, limit)
    changed = []
    for action in page:
        needing = rulebooks[:1] if action.forgotten else rulebooks
        kept = _kept(action, needing, forgotten=action.forgotten)
        if (kept.arguments, kept.context) != (action.arguments, action.context):
            changed.append(kept)
    past_actions.put(db, changed)
    return page[-1].run_id if len(page) == limit else None


def reaches(rulebooks: Sequence[Rulebook], history: str, now: datetime) -> set[Reach]:
    """Which entries of `seen` or `done` the rules can still read."""
    return {
        (selection.names, now - selection.within if selection.within else None)
        for rulebook in rulebooks
        for selection in rulebook.compiled.needs.selections.get(history, ())
    }


def rulebooks_since(db: Connection, cache: PolicyCache, since: datetime | None) -> list[Rulebook]:
    """The current policy, and then the others that have been current since a moment.

    One that can't be read is left out, because it must not keep anything from being forgotten.
    """
    rulebooks = []
    for policy_id in versions.policies_since(db, since):
        with suppress(InvalidInput):
            rulebook = cache.at(db, policy_id, None).rulebook
            if rulebook.compiled:
                rulebooks.append(rulebook)
    return rulebooks


def _kept(action: StoredAction, rulebooks: Sequence[Rulebook], *, forgotten: bool) -> Kept:
    read = {path for rulebook in rulebooks for path in rulebook.compiled.words_read(action.action)}
    fields = _reduced(action, read)
    return Kept(action.run_id, *fields, fields != _reduced(action, ()), forgotten)


def _reduced(action: StoredAction, read: Iterable[Path]) -> tuple[dict[str, Any], dict[str, Any]]:
    paths = list(read)
    in_arguments = [path[1:] for path in paths if path[0] == "args"]
    return without_words(action.arguments, in_arguments), without_words(action.context, paths)
