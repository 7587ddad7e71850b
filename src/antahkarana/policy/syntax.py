"""CEL's syntax tree, which the library hands over only as serialised protobuf."""

from collections.abc import Iterator
from typing import Any

from cel_expr_python import cel
from google.protobuf import any_pb2, descriptor_pb2, descriptor_pool, message_factory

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
    "Constant": {
        "null": (1, "int32"),
        "bool": (2, "int32"),
        "int": (3, "int64"),
        "string": (6, "string"),
    },
    "Ident": {"name": (1, "string")},
    "Select": {"operand": (1, "Expr"), "field": (2, "string"), "test_only": (3, "int32")},
    "Call": {"target": (1, "Expr"), "function": (2, "string"), "args": (3, "*Expr")},
    "List": {"elements": (1, "*Expr")},
    "Struct": {"entries": (2, "*Entry")},
    "Entry": {"key": (3, "Expr"), "value": (4, "Expr")},
    "Loop": {
        "variable": (1, "string"),
        "range": (2, "Expr"),
        "condition": (5, "Expr"),
        "step": (6, "Expr"),
    },
}


def parse(env: cel.Env, source: str) -> tuple[any_pb2.Any, Any]:
    envelope = any_pb2.Any.FromString(env.compile(source, disable_check=True).serialize())
    return envelope, _Tree.FromString(envelope.value)


def nodes(message: Any) -> Iterator[Any]:
    """Every expression at or below a message, children first."""
    for child in children(message):
        yield from nodes(child)
    if message.DESCRIPTOR.name == "Expr":
        yield message


def children(message: Any) -> Iterator[Any]:
    """The messages directly below one."""
    for field, value in message.ListFields():
        if field.message_type:
            yield from value if field.is_repeated else [value]


def path_of(node: Any) -> list[str]:
    """The names in a plain field such as `args.order.id`. For any other expression, none."""
    if node.HasField("ident"):
        return [node.ident.name]
    parent = path_of(node.select.operand) if node.HasField("select") else []
    return parent and [*parent, node.select.field]


def constant_of(node: Any) -> str | int | bool | None:
    """The value of a written string, integer or boolean. For any other expression, None."""
    constant = node.constant
    if constant.HasField("bool"):
        return bool(constant.bool)
    return next(
        (getattr(constant, kind) for kind in ("string", "int") if constant.HasField(kind)), None
    )


def _tree_class() -> Any:
    spec = descriptor_pb2.FieldDescriptorProto
    scalars = {"int32": spec.TYPE_INT32, "int64": spec.TYPE_INT64, "string": spec.TYPE_STRING}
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


_Tree = _tree_class()
Expr = type(_Tree().expr)
