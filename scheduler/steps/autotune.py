"""Moving the tuning, within its bounds, where feedback shows a gain."""

import numpy as np

from antahkarana.contracts.tuning import Tuning, knobs
from antahkarana.memory.recall.scoring import shifted
from antahkarana.models.admin import versions
from antahkarana.models.admin.versions import TuningRow
from antahkarana.models.db.base import lock
from antahkarana.models.runs import reviews
from antahkarana.scheduler.context import CycleContext

MIN_FEEDBACK = 40
MIN_GAIN = 0.01
"""The least gain in log loss, on feedback that the choice didn't see. A squared error would hardly
notice answers that are nearly certain and wrong."""


def autotune(context: CycleContext) -> None:
    """Calibrate answers' confidence to the feedback. Only `confidence_shift` moves."""
    with context.batch() as db:
        rows = reviews.judged_answers(db, 2_000)
        if not context.tuning.autotune or len(rows) < MIN_FEEDBACK:
            return
        confidence, right = np.array(rows, float).T

        def loss(shift: float, half: int) -> float:
            chances = shifted(confidence[half::2].clip(0.001, 0.999), shift)
            return float(-np.log(np.where(right[half::2], chances, 1 - chances)).mean())

        bounds = knobs()["confidence_shift"]
        lock(db, "autotune")  # a run by hand may be at the same step
        before = context.runtime.policy_cache.current(db).tuning.confidence_shift
        best = min(
            np.linspace(bounds.min, bounds.max, 17).tolist(), key=lambda shift: loss(shift, 0)
        )
        if loss(before, 1) - loss(best, 1) >= MIN_GAIN:
            changes = versions.newest(db, TuningRow) | {"confidence_shift": best}
            Tuning.model_validate(changes)
            versions.add(db, TuningRow, changes)
            context.note(
                "tuned",
                f"confidence_shift went from {before:g} to {best:g}, which took the log loss "
                f"from {loss(before, 1):.3f} to {loss(best, 1):.3f}. `tuning revert` undoes it.",
            )
