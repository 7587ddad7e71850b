"""An action's argument schema."""

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

import regex
from jsonschema import Draft202012Validator, SchemaError, ValidationError
from jsonschema.exceptions import best_match
from jsonschema.validators import extend, validator_for
from referencing import Registry
from referencing.exceptions import Unresolvable

from antahkarana.contracts.request import digest
from antahkarana.policy.deadline import MAX_CPU_SECONDS, TOO_COSTLY, Deadline

_deadline: ContextVar[Deadline] = ContextVar("deadline")

# JSON Schema ignores a keyword that it doesn't know, so `requierd` would check nothing.
_KEYWORDS = set(Draft202012Validator.VALIDATORS) | {
    *("$anchor", "$comment", "$defs", "$dynamicAnchor", "$id", "$schema", "additionalItems"),
    *("contentEncoding", "contentMediaType", "default", "definitions", "dependencies"),
    *("deprecated", "description", "discriminator", "else", "example", "examples", "maxContains"),
    *("minContains", "nullable", "readOnly", "then", "title", "writeOnly"),
}


class ArgumentSchema:
    def __init__(self, schema: dict[str, Any]) -> None:
        dialect = validator_for(schema, default=Draft202012Validator)
        try:
            dialect.check_schema(schema)
        except SchemaError as error:
            raise ValueError(error.message) from None
        for part in _parts(schema):
            if unknown := [word for word in part if word not in _KEYWORDS and word[:2] != "x-"]:
                raise ValueError(f"{unknown[0]!r} is not a JSON Schema keyword")
            if not part.get("$ref", "#").startswith("#"):
                raise ValueError("a $ref must point inside the schema")
        self._fields = {name for part in _parts(schema) for name in part.get("properties", ())}
        checks = dialect.VALIDATORS | {"pattern": _pattern, "uniqueItems": _unique_items}
        timed = {word: _in_time(check) for word, check in checks.items()}
        bounded = extend(dialect, timed)  # type: ignore[no-untyped-call]
        self._validator = bounded(
            schema, registry=Registry(), format_checker=dialect.FORMAT_CHECKER
        )

    def problem(self, arguments: dict[str, Any]) -> str | None:
        """What is wrong with the arguments, in the schema's words and none of the user's."""
        _deadline.set(Deadline())
        try:
            error = best_match(self._validator.iter_errors(arguments))
        except TimeoutError:
            return TOO_COSTLY
        except (Unresolvable, RecursionError):
            return "a $ref in its schema leads nowhere"
        if error is None:
            return None
        steps = (s if isinstance(s, int) or s in self._fields else "*" for s in error.absolute_path)
        where = ".".join(map(str, ("args", *steps)))
        if error.validator == "required":
            return f"in {where}, {error.message}"
        return f"{where} fails `{error.validator}: {str(error.validator_value)[:200]}`"


def _in_time(check: Any) -> Callable[..., Any]:
    def checked(*arguments: Any) -> Any:
        if not _deadline.get().is_ahead():
            raise TimeoutError
        return check(*arguments)

    return checked


def _pattern(validator: Any, pattern: str, value: Any, _: Any) -> Iterator[ValidationError]:
    """With a time limit, which `re` lacks: a pattern can backtrack for hours on a short value."""
    if isinstance(value, str) and not regex.search(pattern, value, timeout=MAX_CPU_SECONDS):
        yield ValidationError("It doesn't match.")


def _unique_items(validator: Any, wanted: bool, value: Any, _: Any) -> Iterator[ValidationError]:
    """By hashes, where the library would compare every pair of objects."""
    if wanted and isinstance(value, list) and len(set(map(digest, value))) < len(value):
        yield ValidationError("An item stands twice.")


def _parts(schema: Any) -> Iterator[dict[str, Any]]:
    """A schema and its subschemas."""
    if not isinstance(schema, dict):
        return
    yield schema
    for word, value in schema.items():
        if word in ("properties", "patternProperties", "dependentSchemas", "$defs", "definitions"):
            children = list(value.values()) if isinstance(value, dict) else []
        elif word in ("allOf", "anyOf", "oneOf", "prefixItems"):
            children = value if isinstance(value, list) else []
        elif word in ("items", "additionalProperties", "contains", "not", "if", "then", "else"):
            children = [value]
        else:
            continue
        for child in children:
            yield from _parts(child)
