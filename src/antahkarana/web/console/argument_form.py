"""The form for an action's arguments or a tenant's values, made from their schema.

A field whose text comes back as it was drawn keeps its original value. So nothing is converted to
text and back unless the person changed it.
"""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from antahkarana.contracts.errors import Conflict, InvalidInput
from antahkarana.contracts.request import Action, digest
from antahkarana.contracts.values import Json
from antahkarana.policy.rulebook import Rulebook
from antahkarana.utils.json_text import read_json
from antahkarana.utils.parsing import parse
from antahkarana.web.console.rendering import pretty

PREFIX = "arg-"
Kind = Literal["text", "number", "choice", "json"]
Schema = Mapping[str, Any]
_KINDS: dict[object, Kind] = {"string": "text", "number": "number", "integer": "number"}
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")


@dataclass(frozen=True)
class Field:
    name: str
    kind: Kind
    text: str
    """The value as the form shows it. It is empty for an absent one."""
    choices: tuple[str, ...]
    required: bool
    nullable: bool
    description: str

    @property
    def id(self) -> str:
        """Its name in the form. An argument's own name may not survive a browser."""
        return PREFIX + digest([self.name, self.kind]).hex()


def fields(rulebook: Rulebook, action: Action) -> list[Field]:
    """One for each argument that the action has, and for each other that its schema names."""
    return fields_of(rulebook.policy.action(action.name).arguments or {}, action.arguments)


def fields_of(root: Schema, values: Mapping[str, Any]) -> list[Field]:
    schema = _resolved(root, root)
    properties = schema.get("properties", {})
    required = schema["required"] if isinstance(schema.get("required"), list) else []
    return [
        _field(name, values, _resolved(properties.get(name), root), name in required)
        for name in dict.fromkeys([*values, *properties])
    ]


def edited(rulebook: Rulebook, action: Action, form: Mapping[str, str]) -> dict[str, Any] | None:
    """The whole arguments after the form's changes, or None if it changes nothing."""
    arguments = changed(fields(rulebook, action), action.arguments, form)
    if digest(arguments) == digest(action.arguments):
        return None
    arguments = parse(Json, arguments, "arguments")
    schema = rulebook.compiled.schemas.get(action.name)
    if schema and (problem := schema.problem(arguments)):
        raise InvalidInput(f"The edit doesn't fit the action's schema: {problem}.")
    return arguments


def is_applied(rulebook: Rulebook, action: Action, form: Mapping[str, str]) -> bool:
    """Whether the arguments are what the form says. The field of a removed one is empty."""
    drawn = fields(rulebook, action)
    known = {field.id for field in drawn}
    sent = {name: text for name, text in form.items() if text or name in known}
    with suppress(Conflict, InvalidInput):
        return digest(changed(drawn, action.arguments, sent)) == digest(action.arguments)
    return False


def changed(
    drawn: Sequence[Field], before: Mapping[str, Any], form: Mapping[str, str]
) -> dict[str, Any]:
    known = {field.id: field for field in drawn}
    values = dict(before)
    for field_id, text in form.items():
        if not field_id.startswith(PREFIX):
            continue
        if (field := known.get(field_id)) is None:
            raise Conflict("The values or their schema have changed since this page was drawn.")
        if text == field.text:
            continue
        if text or (field.required and field.kind == "text"):
            values[field.name] = _value(field, text)
        elif field.nullable:
            values[field.name] = None
        else:
            del values[field.name]
    return values


def _field(name: str, arguments: Mapping[str, Any], schema: Schema, required: bool) -> Field:
    value = arguments.get(name)
    types = schema["type"] if isinstance(schema.get("type"), list) else [schema.get("type")]
    declared = next((each for each in types if isinstance(each, str) and each != "null"), None)
    options = schema.get("enum", [])
    if not options and (isinstance(value, bool) or declared == "boolean"):
        options = [True, False]
    kind = "choice" if options else _kind_of(value) or _KINDS.get(declared, "json")
    text = _as_text(value, kind)
    choices = [*([] if required else [""]), text, *map(_one_line, options)] if options else []
    return Field(
        name=name,
        kind=kind,
        text=text,
        choices=tuple(dict.fromkeys(choices)),
        required=required,
        nullable="null" in types,
        description=str(schema.get("description", "")),
    )


def _kind_of(value: object) -> Kind | None:
    """The field for a value. Text that a browser would hide or change is edited as JSON."""
    if isinstance(value, str):
        return "text" if "".join(re.split("[\n\t]", value)).isprintable() else "json"
    if isinstance(value, int | float):
        return "number"
    return None if value is None else "json"


def _as_text(value: object, kind: Kind) -> str:
    if value is None:
        return ""
    if kind == "text":
        return str(value)
    return _one_line(value) if kind == "choice" else pretty(value)


def _one_line(value: object) -> str:
    return re.sub(r"\n *", "", pretty(value))


def _value(field: Field, text: str) -> Any:
    if field.kind == "text":
        return text
    if field.kind == "number" and not _NUMBER.fullmatch(text.strip()):
        raise InvalidInput(f"{field.name} must be a number, written like 1250 or 12.5.")
    return read_json(text.encode(), f"The value of {json.dumps(field.name)}")


def _resolved(schema: object, root: Schema, depth: int = 0) -> Schema:
    """Follow a `$ref` to a definition, and read "this or null" as a nullable type."""
    if not isinstance(schema, dict) or depth > 5:
        return {}
    match str(schema.get("$ref")).split("/"):
        case ["#", "$defs" | "definitions" as section, name]:
            return {**_resolved(root.get(section, {}).get(name), root, depth + 1), **schema}
    match schema.get("anyOf"):
        case [other, {"type": "null"}] | [{"type": "null"}, other]:
            inner = _resolved(other, root, depth + 1)
            return {**inner, **schema, "type": [inner.get("type"), "null"]}
    return schema
