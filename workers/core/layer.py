"""What a layer is: `gather` reads, a pure `decide` judges, and `apply` writes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Generic, get_args

from sqlalchemy import Connection

from antahkarana.contracts.names import Group, LayerID
from antahkarana.contracts.values import Frozen
from antahkarana.memory.service import MemoryService
from antahkarana.workers.core.run import Inputs, Output, Run


class Nothing(Frozen, frozen=True):
    """The inputs of a layer that decides from the request and the earlier layers alone."""


SlowWork = Callable[[], object]


class Layer(ABC, Generic[Inputs, Output]):
    """A layer, which runs in the group whose folder defines it. Only `decide` is required."""

    id: LayerID
    is_main: ClassVar[bool] = True
    """False for an extra turn of a layer. It comes after the main layers of its group."""
    first_round: ClassVar[int] = 0
    inputs_type: type[Inputs]
    record_type: type[Output]

    def __init_subclass__(cls) -> None:
        folders = tuple(f"antahkarana.workers.{folder}." for folder in (*Group, "core"))
        if not cls.__module__.startswith(folders):
            raise TypeError(f"Move {cls.__name__} to a group's folder, such as workers/guard.")
        cls.inputs_type, cls.record_type = get_args(cls.__orig_bases__[0])  # type: ignore[attr-defined]

    def __init__(self, memory: MemoryService) -> None:
        self.memory = memory

    def prepare(self, run: Run) -> SlowWork | None:
        """Return any slow work, such as a model's call.

        The driver does the work in no transaction, and puts its result in `run.prepared`.
        """
        return None

    def waits_for_the_app(self, run: Run) -> bool:
        """Whether its slow work calls the app's own code, and so is done beside other runs'."""
        return False

    def lock_batch(self, db: Connection, runs: Sequence[Run]) -> None:
        """Take locks that realms share, in one order and before any turn of several runs.

        Taken run by run, they would deadlock with another worker's batch.
        """

    def gather(self, db: Connection, run: Run) -> Inputs | None:
        """Read what the decision needs, as ids and scores, or return None to skip the turn.

        It writes nothing. It takes the locks that keep what it reads true until the commit.
        """
        return self.inputs_type()

    def regather(self, run: Run, recorded: Inputs, original: Run) -> Inputs | None:
        """Stand in for `gather` in a replay, in no transaction. `run` may have another policy."""
        return recorded

    @abstractmethod
    def decide(self, run: Run, inputs: Inputs) -> Output:
        """Judge with no database, clock, network or randomness, so that a replay agrees."""

    def apply(self, db: Connection, run: Run, inputs: Inputs, record: Output) -> None:
        """Write the effects. They commit with the impression, or not at all."""

    def settle(self, db: Connection, run: Run) -> None:
        """Write the effects that depend on the whole group's turns, in the same transaction."""

    def still_holds(self, db: Connection, run: Run) -> bool:
        """Whether the cause of this layer's hold is still there, as the run finishes its pass."""
        return True

    def needs_advice(self, run: Run) -> bool:
        """Whether a language model's advice, which the run asks for, could change this turn."""
        return True


AnyLayer = Layer[Any, Any]
