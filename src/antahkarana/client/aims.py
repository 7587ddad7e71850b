"""The client's calls on goals and focus."""

from antahkarana.client.arguments import Minutes, parse_page, parse_realm, parse_realm_filter
from antahkarana.client.base import ClientBase, awaitable
from antahkarana.contracts.request import DEFAULT
from antahkarana.contracts.result import Focus, Goal
from antahkarana.contracts.values import Text
from antahkarana.utils.parsing import parse, parse_id


class AimCalls(ClientBase):
    """A realm's goals and focus lock."""

    @awaitable
    def add_goal(self, text: str, realm: str = DEFAULT) -> Goal:
        """Add a goal that the realm's actions are measured against. The same words add it once."""
        return self._services.goals.add_goal(parse_realm(realm), parse(Text, text, "text"))

    @awaitable
    def goals(
        self, realm: str = DEFAULT, *, closed: bool = False, limit: int = 1_000, offset: int = 0
    ) -> list[Goal]:
        """The realm's active goals, or with `closed` its latest of any status."""
        return self._services.goals.goals(
            parse_realm(realm), *parse_page(limit, offset), closed=closed
        )

    @awaitable
    def complete_goal(self, goal_id: str, *, realm: str | None = None) -> Goal:
        """Mark a goal as reached. With `realm`, another realm's goal is not found."""
        return self._services.goals.close_goal(
            parse_id(goal_id, "goal"), "completed", parse_realm_filter(realm)
        )

    @awaitable
    def drop_goal(self, goal_id: str, *, realm: str | None = None) -> Goal:
        """Give a goal up. With `realm`, another realm's goal is not found."""
        return self._services.goals.close_goal(
            parse_id(goal_id, "goal"), "dropped", parse_realm_filter(realm)
        )

    @awaitable
    def start_focus(self, topic: str, realm: str = DEFAULT, minutes: float = 25) -> Focus:
        """Lock a realm on a topic, in place of any earlier lock. Off-topic messages then wait."""
        return self._services.goals.start_focus(
            parse_realm(realm), parse(Text, topic, "topic"), parse(Minutes, minutes, "minutes")
        )

    @awaitable
    def end_focus(self, realm: str = DEFAULT) -> int:
        """Lift the lock. Returns how many waiting runs now go on."""
        return self._services.goals.end_focus(parse_realm(realm))

    @awaitable
    def focus_history(
        self, realm: str = DEFAULT, *, limit: int = 20, offset: int = 0
    ) -> list[Focus]:
        """The realm's locks, newest first. One whose `until` is still to come is in force."""
        return self._services.goals.focus_history(parse_realm(realm), *parse_page(limit, offset))
