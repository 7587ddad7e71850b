"""Finds the layers in their groups' folders, and puts them in the order of `LayerID`."""

import pkgutil
from collections.abc import Sequence
from importlib import import_module

from sqlalchemy import Connection

from antahkarana.contracts.names import Group, LayerID
from antahkarana.llm.client import LlmClient
from antahkarana.memory.service import MemoryService
from antahkarana.models.runs.endings import Ending
from antahkarana.workers.core.advice import LlmAdviceLayer, prompts_of
from antahkarana.workers.core.layer import AnyLayer, Layer
from antahkarana.workers.core.outcome import final_confidence, final_strategy, verdict_of
from antahkarana.workers.core.records import Reflection
from antahkarana.workers.core.run import Run


def _layer_classes(group: Group) -> list[type[AnyLayer]]:
    package = import_module(f"antahkarana.workers.{group}")
    for module in pkgutil.iter_modules(package.__path__):
        import_module(f"{package.__name__}.{module.name}")
    every: list[type[AnyLayer]] = Layer.__subclasses__()
    classes = [cls for cls in every if cls.__module__.startswith(f"{package.__name__}.")]
    return sorted(classes, key=lambda cls: (not cls.is_main, list(LayerID).index(cls.id)))


_CLASSES = {group: _layer_classes(group) for group in Group}


class Stack:
    def __init__(self, memory: MemoryService, llm: LlmClient) -> None:
        self.groups: dict[Group, list[AnyLayer]] = {group: [] for group in Group}
        self.main: dict[LayerID, AnyLayer] = {}
        self.group_of: dict[LayerID, Group] = {}
        for group, classes in _CLASSES.items():
            for layer in (cls(memory) for cls in classes):
                if layer.is_main and prompts_of(layer.id):
                    self.groups[group].append(LlmAdviceLayer(layer, llm))
                self.groups[group].append(layer)
                if layer.is_main:
                    self.main[layer.id] = layer
                    self.group_of[layer.id] = group

    def layers_of(self, groups: Sequence[Group]) -> list[AnyLayer]:
        return [layer for group in groups for layer in self.groups[group]]

    def ending(self, db: Connection, run: Run) -> Ending:
        """The run's status after this pass. If its hold has already ended, it is requeued now."""
        verdict = verdict_of(run)
        released = verdict.held_by and not self.main[verdict.held_by].still_holds(db, run)
        reflection = run.record(Reflection)
        return Ending(
            id=run.id,
            status=verdict.status,
            reason=verdict.reason,
            held_by=verdict.held_by,
            wake_at=run.now if released else verdict.wake_at,
            strategy=final_strategy(run)[0],
            confidence=final_confidence(run),
            flagged=bool(reflection and reflection.review),
        )
