"""The client's calls on standing approvals, which are `mind.standing_approvals`."""

from antahkarana.client.arguments import parse_operator, parse_page, parse_realm_filter
from antahkarana.client.base import Namespace, awaitable
from antahkarana.contracts.standing import StandingApproval
from antahkarana.utils.parsing import parse, parse_id


class StandingApprovals(Namespace):
    """People's yeses to later asks. `approve` grants one, with `standing`."""

    @awaitable
    def revoke(self, id: str, by: str | None = None) -> StandingApproval:
        """End one at once. What it has allowed, and is not yet claimed, can no longer be."""
        return self._services.standing.revoke(parse_id(id, "standing approval"), parse_operator(by))

    @awaitable
    def list(
        self, realm: str | None = None, *, ended: bool = False, limit: int = 1_000, offset: int = 0
    ) -> list[StandingApproval]:
        """Those that stand in a realm or a tenant, newest first, and with `ended` past ones."""
        return self._services.standing.listed(
            parse_realm_filter(realm), *parse_page(limit, offset), ended=parse(bool, ended, "ended")
        )
