"""What the audit log records, and what a check of an export reports."""

from enum import StrEnum

from antahkarana.contracts.values import Frozen, Name, Since, Until


class EntryKind(StrEnum):
    VERDICT = "verdict"
    ANSWER = "answer"
    CLAIM = "claim"
    REFUSAL = "refusal"
    WITHDRAWAL = "withdrawal"
    OUTCOME = "outcome"
    ROLLBACK = "rollback"
    STANDING_GRANTED = "standing_granted"
    STANDING_ENDED = "standing_ended"
    TENANT = "tenant"
    POLICY = "policy"
    TUNING = "tuning"
    HALT = "halt"
    HALT_LIFTED = "halt_lifted"
    KEY_CREATED = "key_created"
    KEY_REVOKED = "key_revoked"
    FORGET = "forget"
    ERASE = "erase"
    SIGNING_KEY = "signing_key"
    TRIM = "trim"


class AuditFilter(Frozen, frozen=True):
    """Which entries an export holds. Both ends of the period are included."""

    realm: Name | None = None
    since: Since | None = None
    until: Until | None = None


class VerifiedExport(Frozen, frozen=True):
    """An export of the audit log in which nothing was changed, dropped, added or moved."""

    entries: int
    """How many entries it holds."""
    filter: AuditFilter
    """The `realm`, `since` and `until` that it was made with."""
    exported_at: str
    """When it was made. It says nothing of later entries."""
    head_seq: int
    """The number of the log's newest entry at that time."""
    head_hash: str
    """That entry's hash, which any later export of the whole log must have too."""
