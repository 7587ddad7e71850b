"""The order of the groups, written once. The Celery runner and the inline runner both read it."""

from antahkarana.contracts.names import Group, LayerID

Stage = tuple[Group, ...]
"""Groups that run side by side. None reads what another of them wrote."""

STAGES: tuple[Stage, ...] = (
    (Group.SENSE,),
    (Group.ATTEND, Group.ALIGN),
    (Group.DECIDE,),
    (Group.GUARD,),
    (Group.LEARN,),
    (Group.REFLECT,),
)
GROUPS = tuple(group for stage in STAGES for group in stage)

PIPELINE = (
    LayerID.INDRIYA,
    LayerID.MANAS,
    LayerID.BUDDHI,
    LayerID.VIVEKA,
    LayerID.KARMA,
    LayerID.CHITTA,
)
"""The compact route, for text alone."""
OFF_THE_PIPELINE = frozenset(LayerID) - set(PIPELINE)


def bit(group: Group) -> int:
    """The group's bit in a run's `done`."""
    return 1 << GROUPS.index(group)


def stage_of(group: Group) -> int:
    return next(n for n, stage in enumerate(STAGES) if group in stage)


def bits_before(group: Group) -> int:
    return sum(bit(earlier) for stage in STAGES[: stage_of(group)] for earlier in stage)


def next_stage(done: int) -> int:
    return next(n for n, stage in enumerate(STAGES) if any(not done & bit(g) for g in stage))
