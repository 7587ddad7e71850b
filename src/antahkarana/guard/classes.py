"""The classes that a resumed call may rebuild. Nothing is imported by a stored name."""

import dataclasses
import inspect
from collections import Counter, OrderedDict, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import partial
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network
from pathlib import Path, PurePosixPath
from typing import Any, get_args, get_origin, get_type_hints
from uuid import UUID

from pydantic import BaseModel

COLLECTIONS = (list, tuple, set, frozenset, deque)
MAPPINGS = (dict, OrderedDict, Counter)
_STANDARD = {
    cls.__name__: cls
    for cls in (
        *COLLECTIONS,
        *MAPPINGS,
        *(bool, int, float, complex, Decimal, Fraction, bytes, UUID),
        *(date, datetime, time, timedelta),
        *(type(Path()), PurePosixPath, IPv4Address, IPv4Network, IPv6Address, IPv6Network),
    )
}


class ClassResolver:
    """Finds a class by its stored name, among those that any process with the function has.

    These are the standard types, the classes reachable from its annotations, and the data classes
    in its module's namespace.
    """

    def __init__(self, function: Callable[..., Any], annotations: Iterable[Any]) -> None:
        function = inspect.unwrap(function)
        while isinstance(function, partial):
            function = inspect.unwrap(function.func)
        self._module = getattr(function, "__module__", None)
        self._namespace = getattr(function, "__globals__", {})
        self._annotations = list(annotations)
        self._by_name: dict[str, type] = dict(_STANDARD)

    def name(self, cls: type) -> str:
        if _STANDARD.get(cls.__name__) is cls:
            return cls.__name__
        # The function's own module may be `__main__` here, and have its real name elsewhere.
        module = "" if cls.__module__ == self._module else cls.__module__
        return f"{module}:{cls.__qualname__}"

    def find(self, name: str) -> Any:
        if name not in self._by_name:
            cls = next((cls for cls in self._reachable() if self.name(cls) == name), None)
            if cls is None:
                raise LookupError(f"The function's annotations lead to no class {name!r}.")
            self._by_name[name] = cls
        return self._by_name[name]

    def _reachable(self) -> Iterator[type]:
        pending = deque(
            [*self._annotations, *filter(_is_data_class, list(self._namespace.values()))]
        )
        seen = {}
        while pending:
            hint = pending.popleft()
            if id(hint) in seen:
                continue
            seen[id(hint)] = hint
            if origin := get_origin(hint):
                pending.extend([origin, *get_args(hint)])
            elif isinstance(hint, type):
                yield hint
                pending.extend([*_field_types(hint), *self._subclasses(hint)])
            elif isinstance(hint, Enum):  # the argument of a `Literal`
                pending.append(type(hint))
            else:  # a `NewType`, a `type` alias or a `TypeVar`
                names = ("__supertype__", "__value__", "__bound__")
                pending.extend(getattr(hint, name, None) for name in names)

    def _subclasses(self, base: type) -> list[type]:
        """The subclasses that are defined in the base class's module or in the function's."""
        subclasses: list[type] = type.__subclasses__(base)
        return [
            cls
            for cls in subclasses
            if _is_data_class(cls)
            and cls.__module__ in (base.__module__, self._module)
            and ("<locals>" in base.__qualname__ or "<locals>" not in cls.__qualname__)
        ]


def _is_data_class(cls: object) -> bool:
    # `type(kind)` leaves a lazy proxy in the namespace unevaluated, as `isinstance` would not.
    if not issubclass(type(cls), type) or not isinstance(cls, type):
        return False
    return dataclasses.is_dataclass(cls) or issubclass(cls, BaseModel | Enum | tuple | str)


def _field_types(cls: type) -> list[Any]:
    if issubclass(cls, BaseModel):
        return [field.annotation for field in cls.model_fields.values()]
    with suppress(NameError, TypeError):  # an annotation that only the type checker can see
        return list(get_type_hints(cls).values())
    return []
