"""Which realm a page is about, and which others it offers."""

from antahkarana.client.arguments import parse_realm
from antahkarana.contracts.request import DEFAULT
from antahkarana.web.caller import Caller


def realm_filter(caller: Caller, typed: str) -> str | None:
    """As `Caller.realm_filter`, for a name that a person has typed in any case."""
    if not typed.strip():
        return caller.realm_filter(None)
    browsing = caller.services.browsing
    return caller.realm_filter(browsing.realm_as_spelt(parse_realm(typed), caller.key.realm))


def chosen_realm(caller: Caller, typed: str) -> tuple[str, list[str]]:
    """The realm to show, and those to offer. Unless one is named, it is one that has memories."""
    filled = caller.services.browsing.realms(caller.key.realm)
    realm = realm_filter(caller, typed) or DEFAULT
    if filled and not typed.strip() and realm not in filled:
        realm = filled[0]
    return realm, sorted({*filled, *caller.recent_realms()})
