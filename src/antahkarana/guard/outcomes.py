"""Whether an error shows that the action failed, or leaves its outcome unknown."""

from dataclasses import dataclass
from typing import Any, Self

from antahkarana.contracts.errors import InvalidInput

Errors = tuple[type[BaseException], ...]


@dataclass(frozen=True)
class ErrorRules:
    """Says which errors are failures: only those listed, since any may follow the side effect."""

    failures: Errors = ()
    unknown: Errors = ()
    """Exceptions to `failures`, such as one of their subclasses."""

    @classmethod
    def parse(cls, failures: object, unknown: object = ()) -> Self:
        return cls(_error_classes(failures, "failures"), _error_classes(unknown, "unknown"))

    def is_failure(self, error: BaseException) -> bool:
        """Whether the error shows that nothing happened."""
        if isinstance(error, self.unknown):
            return False
        if isinstance(error, BaseExceptionGroup):
            return all(self.is_failure(member) for member in error.exceptions)
        return isinstance(error, self.failures)


def _error_classes(listed: Any, name: str) -> Errors:
    classes = tuple(listed) if isinstance(listed, tuple | list | set) else (listed,)
    if not all(isinstance(kind, type) and issubclass(kind, BaseException) for kind in classes):
        raise InvalidInput(f"{name} must be a tuple of exception classes.")
    return classes
