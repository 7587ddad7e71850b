"""The client's calls on tenants, which are `mind.tenants`."""

from collections.abc import Mapping, Sequence
from typing import Any

from antahkarana.client.arguments import parse_limit, parse_operator, parse_optional_page
from antahkarana.client.base import Namespace, awaitable
from antahkarana.contracts.tenants import Tenant, TenantChanges, TenantName, TenantPreview
from antahkarana.utils.parsing import drop_none, parse


class Tenants(Namespace):
    """The companies that you serve. The tenant `acme` owns the realms `acme` and `acme/7`."""

    @awaitable
    def put(
        self,
        name: str,
        params: Mapping[str, Any] | None = None,
        approvers: Mapping[str, Sequence[str] | None] | None = None,
        by: str | None = None,
    ) -> Tenant:
        """Declare a tenant, or change its settings. The change is audited.

        Only the parameters and groups that are given change, and None puts a parameter back to its
        default. A value outside the policy's bounds raises `InvalidInput`, as does a group that the
        policy itself has filled. `by` defaults to the login name.
        """
        changes = parse(TenantChanges, drop_none(params=params, approvers=approvers))
        return self._services.tenants.put(
            parse(TenantName, name, "name"), changes, parse_operator(by)
        )

    @awaitable
    def preview(
        self, name: str, params: Mapping[str, Any] | None = None, *, limit: int = 200
    ) -> TenantPreview:
        """What these values would have done to the tenant's latest proposals. It stores nothing."""
        changes = parse(TenantChanges, drop_none(params=params))
        return self._services.tenants.preview(
            parse(TenantName, name, "name"), changes, parse_limit(limit)
        )

    @awaitable
    def get(self, name: str) -> Tenant:
        """One tenant. It raises `NotFound` if none has been declared under this name."""
        return self._services.tenants.get(parse(TenantName, name, "name"))

    @awaitable
    def erase(self, name: str) -> int:
        """`erase` all of a tenant's realms, and its settings. Returns how many memories went."""
        return self._services.tenants.erase(parse(TenantName, name, "name"))

    @awaitable
    def list(self, *, limit: int | None = None, offset: int = 0) -> list[Tenant]:
        """The tenants, in the order of their names. With no `limit`, it has them all."""
        return self._services.tenants.listed(*parse_optional_page(limit, offset))
