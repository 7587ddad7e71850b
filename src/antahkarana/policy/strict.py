"""Makes CEL's equality fail closed.

In plain CEL `"500" != 500` is true, so a mistyped argument slips past a rule. We rewrite `==`,
`!=` and `in` in the syntax tree, so that comparing different types is an error. Numbers still
compare across int and double, and anything compares with a literal `null`. Each loop is also made
to ask `in_time()` before a turn, since CEL counts a loop's turns and not what they cost.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

from cel_expr_python import cel
from google.protobuf import any_pb2, descriptor_pb2, descriptor_pool, message_factory

MAX_BYTES = 500_000

# `<` and `<=` are errors between types that have no common order.
_STRICT = {
    "_==_": "type(A) == type(B) ? A == B : A <= B && A >= B",
    "_!=_": "type(A) == type(B) ? A != B : A < B || A > B",
    "@in": """A in B || (type(B) == list
        ? size(B) > 0 && type(A) != type(B[0]) && A <= B[0] && A >= B[0]
        : type(A) != string && A < "")""",
}

# The part of cel.expr's schema that leads to subexpressions: message -> field -> (number, type).
# Protobuf carries the fields that aren't listed along untouched. A * marks a repeated field.
_SCHEMA = {
    "Parsed": {"expr": (2, "Expr")},
    "Expr": {
        "constant": (3, "Constant"),
        "ident": (4, "Ident"),
        "select": (5, "Select"),
        "call": (6, "Call"),
        "list": (7, "List"),
        "struct": (8, "Struct"),
        "loop": (9, "Loop"),
    },
    "Constant": {"null": (1, "int32")},
    "Ident": {"name": (1, "string")},
    "Select": {"operand": (1, "Expr")},
    "Call": {"target": (1, "Expr"), "function": (2, "string"), "args": (3, "*Expr")},
    "List": {"elements": (1, "*Expr")},
    "Struct": {"entries": (2, "*Entry")},
    "Entry": {"key": (3, "Expr"), "value": (4, "Expr")},
    "Loop": {"range": (2, "Expr"), "condition": (5, "Expr"), "step": (6, "Expr")},
}


def compile_strictly(env: cel.Env, source: str) -> cel.Expression:
    envelope, tree = _parse(env, source)
    for node in list(_nodes(tree.expr)):
        operands = node.call.args
        if node.call.function in _STRICT and not any(o.constant.HasField("null") for o in operands):
            node.CopyFrom(
                _filled(_template(_STRICT[node.call.function]), A=operands[0], B=operands[1])
            )
            if node.ByteSize() > MAX_BYTES:
                raise ValueError("it nests too many comparisons; split it into several rules")
        elif node.HasField("loop"):
            node.loop.condition.CopyFrom(
                _filled(_template("in_time() && A"), A=node.loop.condition)
            )
    envelope.value = tree.SerializeToString()
    return env.deserialize(envelope.SerializeToString())


def _parse(env: cel.Env, source: str) -> tuple[any_pb2.Any, Any]:
    envelope = any_pb2.Any.FromString(env.compile(source, disable_check=True).serialize())
    return envelope, _tree_class().FromString(envelope.value)


def _nodes(message: Any) -> Iterator[Any]:
    """Every expression at or below a message, children first."""
    for field, value in message.ListFields():
        if field.message_type:
            for child in value if field.is_repeated else [value]:
                yield from _nodes(child)
    if message.DESCRIPTOR.name == "Expr":
        yield message


def _filled(template: Any, **operands: Any) -> Any:
    filled = type(template).FromString(template.SerializeToString())
    for node in [node for node in _nodes(filled) if node.ident.name in operands]:
        node.CopyFrom(operands[node.ident.name])
    return filled


@cache
def _template(source: str) -> Any:
    return _parse(cel.NewEnv(), source)[1].expr


@cache
def _tree_class() -> Any:
    spec = descriptor_pb2.FieldDescriptorProto
    scalars = {"int32": spec.TYPE_INT32, "string": spec.TYPE_STRING}
    file = descriptor_pb2.FileDescriptorProto(name="tree.proto")
    for name, fields in _SCHEMA.items():
        message = file.message_type.add(name=name)
        for field_name, (number, kind) in fields.items():
            message.field.add(
                name=field_name,
                number=number,
                label=spec.LABEL_REPEATED if kind.startswith("*") else spec.LABEL_OPTIONAL,
                type=scalars.get(kind, spec.TYPE_MESSAGE),
                type_name=None if kind in scalars else kind.lstrip("*"),
            )
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Parsed"))
