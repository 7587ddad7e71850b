"""An action's argument schema."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker, SchemaError
from jsonschema.exceptions import best_match
from jsonschema.validators import extend, validator_for
from referencing import Registry
from referencing.exceptions import Unresolvable

from antahkarana.policy import keywords
from antahkarana.policy.deadline import TOO_COSTLY, Deadline

FORMATS = ("date", "date-time", "email", "ipv4", "ipv6", "time", "uri", "uuid")
"""The library passes a format that it doesn't know, and other packages decide which it knows."""

# JSON Schema ignores a keyword that it doesn't know, so `requierd` would check nothing.
_KEYWORDS = set(Draft202012Validator.VALIDATORS) | {
    *("$anchor", "$comment", "$defs", "$dynamicAnchor", "$id", "$schema", "additionalItems"),
    *("contentEncoding", "contentMediaType", "default", "definitions", "dependencies"),
    *("deprecated", "description", "discriminator", "else", "example", "examples", "maxContains"),
    *("minContains", "nullable", "readOnly", "then", "title", "writeOnly"),
}

_HOLD_BY_NAME = {
    *("$defs", "definitions", "dependencies", "dependentSchemas", "patternProperties", "properties")
}
_HOLD = {
    *(
        "additionalItems",
        "additionalProperties",
        "allOf",
        "anyOf",
        "contains",
        "else",
        "if",
        "items",
    ),
    *("not", "oneOf", "prefixItems", "propertyNames", "then", "unevaluatedItems"),
    "unevaluatedProperties",
}


class ArgumentSchema:
    def __init__(self, schema: dict[str, Any]) -> None:
        dialect, schema = validator_for(schema, default=Draft202012Validator), deepcopy(schema)
        try:
            dialect.check_schema(schema)
        except SchemaError as error:
            raise ValueError(error.message) from None
        for part in _parts(schema):
            _check(part)
            part.pop("$schema", None)  # there the library would go back to its own keywords
        used = {word for part in _parts(schema) for word in part}
        if {"patternProperties", "unevaluatedProperties"} <= used:  # no time limit could reach it
            raise ValueError("with patternProperties, use additionalProperties, not unevaluated")
        self._fields = {name for part in _parts(schema) for name in part.get("properties", ())}
        checks = dialect.VALIDATORS | keywords.REPLACEMENTS
        timed = {word: _in_time(check) for word, check in checks.items()}
        bounded = extend(dialect, timed)  # type: ignore[no-untyped-call]
        self._validator = bounded(
            schema, registry=Registry(), format_checker=FormatChecker(FORMATS)
        )

    def problem(self, arguments: dict[str, Any]) -> str | None:
        """What is wrong with the arguments, in the schema's words and none of the user's."""
        keywords.deadline.set(Deadline())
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


def _check(part: dict[str, Any]) -> None:
    if unknown := [word for word in part if word not in _KEYWORDS and word[:2] != "x-"]:
        raise ValueError(f"{unknown[0]!r} is not a JSON Schema keyword")
    if not part.get("$ref", "#").startswith("#"):
        raise ValueError("a $ref must point inside the schema")
    if part.get("format", FORMATS[0]) not in FORMATS:
        raise ValueError(
            f"the format {part['format']!r} would check nothing; use a pattern, or one of "
            f"{', '.join(FORMATS)}"
        )
    for source in (part.get("pattern", ""), *part.get("patternProperties", ())):
        keywords.compiled(source)


def _in_time(check: Any) -> Callable[..., Any]:
    def checked(*arguments: Any) -> Any:
        keywords.keep_time()
        return check(*arguments)

    return checked


def _parts(schema: Any) -> Iterator[dict[str, Any]]:
    """A schema and its subschemas."""
    if not isinstance(schema, dict):
        return
    yield schema
    for word, value in schema.items():
        if word in _HOLD_BY_NAME:
            children = list(value.values()) if isinstance(value, dict) else []
        elif word in _HOLD:
            children = value if isinstance(value, list) else [value]
        else:
            continue
        for child in children:
            yield from _parts(child)
