"""The client's calls for an operator."""

from collections.abc import Sequence
from datetime import datetime

from antahkarana.client.arguments import parse_realm_filter
from antahkarana.client.base import ClientBase, awaitable
from antahkarana.contracts.access import Key, NewKey, NewWebhook, Webhook
from antahkarana.contracts.health import CycleReport, MemoryHealth
from antahkarana.contracts.values import Moment
from antahkarana.contracts.views import CycleState, Introspection
from antahkarana.scheduler.runner import run_by_hand
from antahkarana.scheduler.schedule import cycle_named
from antahkarana.utils.documents import PathOrMapping, read_document
from antahkarana.utils.parsing import drop_none, parse, parse_id


class AdminCalls(ClientBase):
    """Cycles, tuning, the audit log, keys and webhooks."""

    @awaitable
    def run_cycle(
        self,
        name: str,
        *,
        realm: str | None = None,
        now: datetime | str | None = None,
        dry_run: bool = False,
        on_workers: bool = False,
    ) -> CycleReport:
        """Run a cycle now, and return what it changed. Its scheduled run still takes place.

        With `realm`, only that realm's steps run, and none of those that all realms share. `now`
        runs it as if it were that time, so a later one really fades sooner. `dry_run` changes
        nothing. It runs in this process, unless `on_workers` hands it to the `subconscious`
        workers and waits for them, which raises `Unavailable` if they or beat are not running.
        """
        return run_by_hand(
            self._services.runtime,
            cycle_named(name),
            None if now is None else parse(Moment, now, "now"),
            parse_realm_filter(realm),
            dry_run=dry_run,
            on_workers=parse(bool, on_workers, "on_workers"),
        )

    @awaitable
    def cycles(self, *, realm: str | None = None) -> list[CycleState]:
        """Each cycle, with its latest run: how far that is, and what it changed."""
        return self._services.cycles.cycles(parse_realm_filter(realm))

    @awaitable
    def health(self, realm: str | None = None) -> MemoryHealth:
        """Coherence (τ) and vitality (ψ), with their parts and what to do about a low one."""
        return self._services.cycles.health(parse_realm_filter(realm))

    @awaitable
    def introspect(self, realm: str | None = None) -> Introspection:
        """Five views: state, memory health, calibration, gaps and growth."""
        return self._services.cycles.introspect(parse_realm_filter(realm))

    @awaitable
    def apply_tuning(self, path_or_dict: PathOrMapping) -> None:
        """Make these changes to the default tuning current. An empty mapping restores it."""
        self._services.config.apply_tuning(read_document(path_or_dict, "tuning"))

    @awaitable
    def revert_tuning(self) -> None:
        """Undo the latest change to the tuning, such as the nightly cycle's."""
        self._services.config.revert_tuning()

    @awaitable
    def audit_key(self) -> str:
        """The public key with which `verify_audit` checks an export of the audit log."""
        return self._services.audit.public_key(may_make_key=True)

    @awaitable
    def rotate_audit_key(self, *, lost: bool = False) -> str:
        """Sign with a new key, and return its public key. `lost` goes on without the old one."""
        return self._services.audit.rotate(lost=parse(bool, lost, "lost"))

    @awaitable
    def create_key(self, name: str, *, role: str = "app", realm: str | None = None) -> str:
        """Make an HTTP key, and return its secret, this once. `realm` binds it to that realm."""
        key = parse(NewKey, drop_none(name=name, role=role, realm=realm))
        return self._services.access.create_key(key)

    @awaitable
    def keys(self) -> list[Key]:
        """Every key, without its secret."""
        return self._services.access.keys()

    @awaitable
    def revoke_key(self, key_id: str) -> None:
        """Stop a key from working, at once. Its console sessions end too."""
        self._services.access.revoke_key(parse_id(key_id, "key"))

    @awaitable
    def add_webhook(
        self,
        url: str,
        *,
        events: Sequence[str] | None = None,
        realm: str | None = None,
        format: str = "events",
    ) -> Webhook:
        """Send events to a URL. The result has the secret that verifies them, this once.

        With `format="slack"`, each ask is posted as a message to a Slack-style incoming webhook.
        """
        webhook = parse(
            NewWebhook, drop_none(url=url, events=events or None, realm=realm, format=format)
        )
        return self._services.access.add_webhook(webhook)

    @awaitable
    def webhooks(self) -> list[Webhook]:
        """Every webhook, with how many events wait for it and its last error."""
        return self._services.access.webhooks()

    @awaitable
    def remove_webhook(self, webhook_id: str) -> None:
        """Remove a webhook, and its undelivered events."""
        self._services.access.remove_webhook(parse_id(webhook_id, "webhook"))
