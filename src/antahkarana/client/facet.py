"""What the facets of the client share."""

from antahkarana.contracts.values import Limit, Name, parse
from antahkarana.tasks.loop import CognitiveLoop
from antahkarana.tasks.runtime import Runtime


class Facet:
    _runtime: Runtime
    _loop: CognitiveLoop


def named(value: object, what: str) -> str:
    return parse(Name, value, what)


def realm_or_all(realm: object) -> str | None:
    return None if realm is None else named(realm, "realm")


def limited(limit: object) -> int:
    return parse(Limit, limit, "limit")
