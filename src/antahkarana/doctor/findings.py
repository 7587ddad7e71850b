"""What a check finds, and the judgments that Postgres and Redis share."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from ipaddress import ip_address

MAX_CLOCK_SECONDS = 5


class Status(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "failed"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Finding:
    check: str
    status: Status
    message: str


Verdict = tuple[Status, str]


def judge_clock(server: str, read_clock: Callable[[], float]) -> Verdict:
    """Compare a server's clock with our readings before and after, so latency adds no error."""
    before = time.time()
    theirs = read_clock()
    ahead = theirs - min(max(theirs, before), time.time())
    if abs(ahead) <= MAX_CLOCK_SECONDS:
        return Status.OK, f"Within {MAX_CLOCK_SECONDS} s of this host's."
    return Status.WARNING, (
        f"{server}'s clock is {abs(ahead):.0f} s {'ahead of' if ahead > 0 else 'behind'} "
        "this host's. Turn on time synchronisation (NTP) on both."
    )


def judge_tls(host: str, *, is_encrypted: bool, is_verified: bool, remedy: str) -> Verdict:
    if is_encrypted and is_verified:
        return Status.OK, "Encrypted, and the certificate is checked."
    if _is_local(host):
        return Status.OK, "Not needed: the server is on this host."
    fault = "The server's certificate is not checked" if is_encrypted else "Nothing is encrypted"
    return Status.WARNING, f"{fault}. Unless the network is private, {remedy}."


def _is_local(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.startswith("/")
