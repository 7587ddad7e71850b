"""The client's calls that show what the stack is doing."""

from antahkarana.client.arguments import (
    When,
    parse_cursor,
    parse_limit,
    parse_name,
    parse_realm,
    parse_realm_filter,
    parse_request,
)
from antahkarana.client.base import ClientBase, awaitable
from antahkarana.contracts import views
from antahkarana.contracts.listing import RunFilters
from antahkarana.contracts.names import LayerID
from antahkarana.contracts.request import DEFAULT
from antahkarana.utils.parsing import drop_none, parse


class InspectionCalls(ClientBase):
    """Status, lists of runs, and the state of each layer."""

    @awaitable
    def status(self) -> views.StackStatus:
        """Whether runs can be accepted and are ending. An outage is reported, not raised."""
        return self._services.inspection.status()

    @awaitable
    def runs(
        self,
        *,
        realm: str | None = None,
        session: str | None = None,
        status: str | None = None,
        held_by: str | None = None,
        flagged: bool | None = None,
        limit: int = 50,
        before: str | None = None,
        since: When | None = None,
        until: When | None = None,
        text: str | None = None,
        action: str | None = None,
        outcome: str | None = None,
    ) -> list[views.ListedRun]:
        """The latest runs. `flagged` ones are those that the audit layer wants reviewed.

        Time limits are inclusive. Each word of `text` must occur in the message, in any case.
        `outcome` matches a run's `action_state`: `success`, `failure` or `unknown` as reported,
        or else `claimed`, `claimable`, `refused` or `lapsed`.
        """
        filters = drop_none(realm=realm, session=session, status=status or None, flagged=flagged)
        filters |= drop_none(since=since, until=until, action=action, outcome=outcome)
        filters["text"] = None if isinstance(text, str) and not text.strip() else text
        filters["held_by"] = LayerID(held_by) if held_by else None
        return self._services.inspection.runs(
            parse(RunFilters, filters), parse_limit(limit), parse_cursor(before or None)
        )

    @awaitable
    def cognitive_layers(self, *, realm: str | None = None) -> list[views.LayerSummary]:
        """The layers in order, each with how it fared in the last hundred runs."""
        return [
            self._services.inspection.layer(layer, parse_realm_filter(realm)) for layer in LayerID
        ]

    @awaitable
    def cognitive_layer_state(
        self, id: str, *, realm: str | None = None, limit: int = 10
    ) -> views.LayerState:
        """One layer, with its latest impressions. Those of `manas` are the log of salience."""
        return self._services.inspection.layer_state(
            LayerID(id), parse_realm_filter(realm), parse_limit(limit)
        )

    @awaitable
    def cognitive_stack_state(
        self, limit: int = 10, *, realm: str | None = None
    ) -> views.StackState:
        """The layers, the load, the memories by kind, and the latest runs."""
        return self._services.inspection.stack_state(parse_realm_filter(realm), parse_limit(limit))

    @awaitable
    def identity(self, agent: str = DEFAULT, realm: str = DEFAULT) -> views.AgentIdentity:
        """An agent's profile under the current policy, and who it knows in a realm."""
        return self._services.inspection.identity(parse_name(agent, "agent"), parse_realm(realm))

    @awaitable
    def pressure(self, agent: str = DEFAULT, realm: str = DEFAULT) -> views.AgentPressure:
        """What the pressure layer (Bhava) would measure now for an agent in a realm."""
        return self._services.inspection.pressure(parse_name(agent, "agent"), parse_realm(realm))

    @awaitable
    def salience(
        self, text: str, *, realm: str = DEFAULT, priority: float | None = None
    ) -> views.Salience:
        """How much a text would matter, and why. Nothing is stored."""
        request = parse_request(text, {"realm": realm, "priority": priority})
        return self._services.inspection.salience(request)
