"""An action's argument schema."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any

from jsonschema import (
    Draft3Validator,
    Draft4Validator,
    Draft7Validator,
    Draft201909Validator,
    Draft202012Validator,
    FormatChecker,
    SchemaError,
)
from jsonschema.exceptions import best_match
from jsonschema.validators import create, validator_for
from referencing import Registry
from referencing.exceptions import Unresolvable

from antahkarana.policy import keywords
from antahkarana.policy.deadline import TOO_COSTLY, Deadline
from antahkarana.policy.formats import FORMATS
from antahkarana.policy.patterns import compiled

# Checks the schema itself. `regex` is left out: it would reject valid ECMA-262 patterns.
_SCHEMA_FORMATS = FormatChecker(("uri", "uri-reference"))

# JSON Schema ignores a keyword that it doesn't know, so `requierd` would check nothing.
_KEYWORDS = set(Draft202012Validator.VALIDATORS) | {
    *("$anchor", "$comment", "$defs", "$dynamicAnchor", "$id", "$schema", "additionalItems"),
    *("contentEncoding", "contentMediaType", "default", "definitions", "dependencies"),
    *("deprecated", "description", "discriminator", "else", "example", "examples", "maxContains"),
    *("minContains", "nullable", "readOnly", "then", "title", "writeOnly"),
}

_REQUIRED_SIBLING = {
    "then": "if",
    "else": "if",
    "minContains": "contains",
    "maxContains": "contains",
}

# Keywords whose value maps names to subschemas, and those whose value is a subschema or a list.
_SUBSCHEMA_MAPS = {
    *("$defs", "definitions", "dependencies", "dependentSchemas", "patternProperties", "properties")
}
_SUBSCHEMA_KEYWORDS = {
    *("additionalItems", "additionalProperties", "allOf", "anyOf", "contains", "else", "if"),
    *("items", "not", "oneOf", "prefixItems", "propertyNames", "then", "unevaluatedItems"),
    "unevaluatedProperties",
}


class ArgumentSchema:
    def __init__(self, schema: dict[str, Any]) -> None:
        if not isinstance(schema.get("$schema", ""), str):
            raise ValueError("$schema must be a string")
        dialect: Any = validator_for(schema, default=Draft202012Validator)
        schema = deepcopy(schema)
        try:
            dialect.check_schema(schema, format_checker=_SCHEMA_FORMATS)
        except SchemaError as error:
            raise ValueError(error.message) from None
        for part in _subschemas(schema):
            try:
                _check_subschema(part)
            except (AttributeError, TypeError):  # under a keyword that its draft doesn't describe
                raise ValueError("a $ref, a format or a pattern is not a string") from None
            part.pop("$schema", None)  # or jsonschema would revert to its own validators
        used = {keyword for part in _subschemas(schema) for keyword in part}
        if {"patternProperties", "unevaluatedProperties"} <= used:  # jsonschema matches untimed
            raise ValueError("with patternProperties, use additionalProperties, not unevaluated")
        self._fields = {name for part in _subschemas(schema) for name in part.get("properties", ())}
        # Old drafts ignore the keywords beside a $ref. `extend` would inherit that; `create` won't.
        bounded = create(
            dialect.META_SCHEMA,
            {keyword: _with_deadline(check) for keyword, check in _validators(dialect).items()},
            type_checker=dialect.TYPE_CHECKER,
            id_of=dialect.ID_OF,
        )
        self._validator = bounded(schema, registry=Registry())

    def problem(self, arguments: Any, name: str = "args") -> str | None:
        """Describe what is wrong with the arguments, quoting only the schema and never a value."""
        keywords.deadline.set(Deadline())
        try:
            error = best_match(self._validator.iter_errors(arguments))
        except TimeoutError:
            return TOO_COSTLY
        except (Unresolvable, RecursionError):
            return "a $ref in its schema leads nowhere"
        except Exception as failure:  # noqa: BLE001  (its message could quote an argument)
            return f"its schema can't be applied to them ({type(failure).__name__})"
        if error is None:
            return None
        steps = (s if isinstance(s, int) or s in self._fields else "*" for s in error.absolute_path)
        where = ".".join(map(str, (name, *steps)))
        if error.validator is None:
            return f"{where} holds a value that its schema forbids"
        if error.validator == "required":
            return f"in {where}, {error.message}"
        return f"{where} fails `{error.validator}: {str(error.validator_value)[:200]}`"


def ineffective_keywords(schema: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield each keyword that has no effect, with the missing sibling keyword that it needs."""
    for part in _subschemas(schema):
        for keyword, needed in _REQUIRED_SIBLING.items():
            if keyword in part and needed not in part:
                yield keyword, needed


def _validators(dialect: Any) -> dict[str, Any]:
    """Every keyword that a schema may use is enforced, whichever draft the schema names."""
    checks = {
        "dependencies": Draft7Validator.VALIDATORS["dependencies"],
        **Draft202012Validator.VALIDATORS,
        **Draft201909Validator.VALIDATORS,
        **dialect.VALIDATORS,
        "contains": Draft202012Validator.VALIDATORS["contains"],  # with minContains and maxContains
        **keywords.REPLACEMENTS,
    }
    if dialect in (Draft3Validator, Draft4Validator):  # there they are flags on another keyword
        for keyword in {"exclusiveMaximum", "exclusiveMinimum", "required"} - set(
            dialect.VALIDATORS
        ):
            del checks[keyword]
    return checks


def _check_subschema(part: dict[str, Any]) -> None:
    if unknown := [keyword for keyword in part if keyword not in _KEYWORDS and keyword[:2] != "x-"]:
        raise ValueError(f"{unknown[0]!r} is not a JSON Schema keyword")
    if not part.get("$ref", "#").startswith("#"):
        raise ValueError("a $ref must point inside the schema")
    if "format" in part and part["format"] not in FORMATS:
        raise ValueError(
            f"the format {part['format']!r} would check nothing; use a pattern, or one of "
            f"{', '.join(sorted(FORMATS))}"
        )
    for source in (part.get("pattern", ""), *part.get("patternProperties", ())):
        compiled(source)


def _with_deadline(check: Any) -> Callable[..., Any]:
    def checked(*arguments: Any) -> Any:
        keywords.check_deadline()
        return check(*arguments)

    return checked


def _subschemas(schema: Any) -> Iterator[dict[str, Any]]:
    """A schema and its subschemas."""
    if not isinstance(schema, dict):
        return
    yield schema
    for keyword, value in schema.items():
        if keyword in _SUBSCHEMA_MAPS:
            children = list(value.values()) if isinstance(value, dict) else []
        elif keyword in _SUBSCHEMA_KEYWORDS:
            children = value if isinstance(value, list) else [value]
        else:
            continue
        for child in children:
            yield from _subschemas(child)
