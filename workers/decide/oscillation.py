"""When Buddhi sends Manas to look again."""

from antahkarana.contracts.names import Strategy
from antahkarana.workers.attend.manas import WorkingMemory
from antahkarana.workers.decide.buddhi import Decision
from antahkarana.workers.guard.bhava import is_narrowed
from antahkarana.workers.run import Run


def should_look_again(run: Run) -> bool:
    """While confidence is low, the last search found something new, and there is time."""
    decided, searched = run.last(Decision), run.last(WorkingMemory)
    return (
        decided is not None
        and searched is not None
        and decided.residue["strategy"] == Strategy.SEARCH_MORE
        and searched.residue["new"] > 0
        and searched.round < run.tuning.max_oscillations
        and not is_narrowed(run)
    )
