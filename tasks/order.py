"""The order of the groups, written once. The Celery runner and the inline runner both read it."""

from functools import cache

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

PLACES_PER_GROUP = 100
"""Impressions are numbered from 0 in the first group, from 100 in the second, and so on."""
INLINE_STEPS = (GROUPS[: GROUPS.index(Group.LEARN)], GROUPS[GROUPS.index(Group.LEARN) :])
"""The groups of each inline step. Guard's locks end before learn's, as on the workers. A message
that is not remembered has no slow work in learn, and takes no lock, so both share a transaction."""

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


@cache
def bit(group: Group) -> int:
    """The group's bit in a run's `done`."""
    return 1 << GROUPS.index(group)


@cache
def due_for(*groups: Group) -> tuple[int, int]:
    """The bits of some consecutive groups, and the bits of those that must be done before them."""
    before = (earlier for stage in STAGES[: stage_of(groups[0])] for earlier in stage)
    return sum(map(bit, groups)), sum(map(bit, before))


def stage_of(group: Group) -> int:
    return next(n for n, stage in enumerate(STAGES) if group in stage)


def next_stage(done: int) -> int:
    return next(n for n, stage in enumerate(STAGES) if any(not done & bit(g) for g in stage))


def due_groups(done: int) -> list[Group]:
    return [group for group in STAGES[next_stage(done)] if not done & bit(group)]
