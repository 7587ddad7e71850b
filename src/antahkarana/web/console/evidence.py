"""The memories that a run used or cited, as they are now."""

from collections.abc import Sequence
from typing import NamedTuple

from antahkarana.contracts.documents import Citation
from antahkarana.contracts.memory import Kind, Memory, Recalled
from antahkarana.contracts.names import LayerID
from antahkarana.contracts.result import CognitiveResult
from antahkarana.web.caller import Caller


class Evidence(NamedTuple):
    used: Sequence[Recalled]
    quotes: Sequence[Citation]
    rewritten: list[Memory]
    forgotten: int
    cited: dict[str, Memory | None]
    """By id. None is one of the app's own records, or a memory that is gone."""


def evidence(
    caller: Caller, realm: str, result: CognitiveResult, cited: Sequence[str] = ()
) -> Evidence:
    shown = {memory.id for memory in result.memories}
    missing = [
        memory_id
        for impression in result.impressions
        if impression.layer is LayerID.MANAS
        for memory_id in impression.residue.get("memory_ids", ())
        if memory_id not in shown
    ]
    missing = list(dict.fromkeys(missing))
    found = caller.services.browsing.visible_memories([*missing, *cited], realm, caller.reaches)
    return Evidence(
        used=[memory for memory in result.memories if memory.kind != Kind.DOCUMENT],
        quotes=result.documents,
        rewritten=[found[each] for each in missing if each in found and found[each].revised_at],
        forgotten=sum(each not in found for each in missing),
        cited={each: found.get(each) for each in cited},
    )
