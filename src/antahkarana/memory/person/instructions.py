"""Which of a realm's standing instructions hold."""

from collections.abc import Iterable
from operator import attrgetter

from antahkarana.contracts.memory import Kind
from antahkarana.contracts.policy import Policy
from antahkarana.contracts.request import DEFAULT
from antahkarana.models.memory.sentences import Role, Sentence
from antahkarana.reading.reader import read
from antahkarana.reading.sentences import split_clauses
from antahkarana.reading.words import terms


def standing(sentences: Iterable[Sentence], policy: Policy) -> list[Sentence]:
    """Return the trusted instructions, each once, newest last.

    One that its speaker has plainly taken back is left out. The words that take it back stay, so
    that the model can judge where we couldn't.
    """
    wishes = [each for each in sentences if each.role != Role.FACT]
    holding: dict[tuple[str, int], Sentence] = {}
    for wish in sorted(wishes, key=attrgetter("order")):
        if policy.trust(wish.provenance) < policy.trust(DEFAULT):
            continue
        if wish.role == Role.WITHDRAWAL:
            holding = {key: old for key, old in holding.items() if not _takes_back(wish, old)}
        holding.pop((wish.person, wish.gist), None)
        holding[wish.person, wish.gist] = wish
    return list(holding.values())


def _takes_back(withdrawal: Sentence, instruction: Sentence) -> bool:
    """Whether a clause names just what the instruction does. A user can't take back the app's."""
    if instruction.kind == Kind.INSTRUCTION or instruction.person != withdrawal.person:
        return False
    if read(instruction.text).has_several_parts:
        return False
    return bool(own := _topic(instruction.text)) and own in map(
        _topic, split_clauses(withdrawal.text)
    )


def _topic(text: str) -> set[str]:
    return set(terms(" ".join(read(text).topic)))
