"""Compiles a policy's schemas and expressions, and names a mistake by its line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter

from antahkarana.contracts.names import Mode
from antahkarana.contracts.policy import ActionLimit, Policy, Rule
from antahkarana.contracts.request import digest
from antahkarana.policy.conditions import ConditionError, Expression
from antahkarana.policy.needs import HISTORIES, Needs, needs_of
from antahkarana.policy.parameters import Bounds
from antahkarana.policy.reads import Reads, merged
from antahkarana.policy.schemas import ArgumentSchema
from antahkarana.policy.selections import Path
from antahkarana.utils.documents import Document
from antahkarana.utils.lazy import cached_property

MAX_VARIABLE_DEPTH = 16
_CONDITION = "true or false"
_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)


@dataclass(frozen=True)
class CompiledRule:
    settings: Rule
    require: Expression | None
    """None if its test is one of the app's checks."""
    basis: str
    """A hash of the rule's meaning, so that an approval of an older rule lapses."""
    is_changeable: bool
    """Whether it reads history, the time or a parameter, so that its verdict can change."""
    compared_with_seen: frozenset[Path] = frozenset()
    """If it reads `seen`, the arguments and facts that it reads too."""


@dataclass(frozen=True)
class CompiledLimit:
    settings: ActionLimit
    sum: Expression | None
    per: Expression
    reads: Reads
    """What it reads, directly or through its variables."""
    needs: Needs
    meter: bytes
    """The total's id, which is equal for limits that count the same thing in any policy."""


@dataclass(frozen=True)
class Checks:
    """The rules and limits of one mode that apply to one action."""

    rules: list[CompiledRule]
    limits: list[CompiledLimit]
    needs: Needs


class CompiledPolicy:
    def __init__(self, policy: Policy, document: Document) -> None:
        self._policy = policy
        self._document = document
        self._checks: dict[tuple[str | None, Mode], Checks] = {}
        self.schemas = dict(self._compile_schemas())
        self.bounds = {name: self._compile_bounds(name) for name in policy.params}
        self.variables = {name: self._compile_variable(name) for name in policy.variables}
        self._variable_reads = self._follow_variables()
        self.rules = [self._compile_rule(n, rule) for n, rule in enumerate(policy.rules)]
        self.limits = [self._compile_limit(n, limit) for n, limit in enumerate(policy.limits)]
        self.discards = [self._compile_discard(n, rule) for n, rule in enumerate(policy.discard)]
        tests = [rule.require for rule in self.rules if rule.require]
        self.reads_text = ("text",) in self._reads([*tests, *self.discards]).paths

    def checks(self, action: str, mode: Mode) -> Checks:
        declared = action if action in self._policy.actions else None

        def applies(settings: Rule | ActionLimit) -> bool:
            listed = not settings.actions or declared in settings.actions
            return listed and self._policy.mode_of(settings.mode) is mode

        if (declared, mode) not in self._checks:
            rules = [rule for rule in self.rules if applies(rule.settings)]
            limits = [limit for limit in self.limits if applies(limit.settings)]
            self._checks[declared, mode] = Checks(rules, limits, self._needs_of(rules, limits))
        return self._checks[declared, mode]

    @cached_property
    def needs(self) -> Needs:
        """What the rules and limits need, of both modes and for every action."""
        return self._needs_of(self.rules, self.limits)

    def words_read(self, action: str) -> set[Path]:
        """The paths from `args`, `facts` and the like at which a past action's words are read."""
        paths: set[Path] = set()
        for needs in self._needs_of_each:
            if action in (needs.names("done") or (action,)):
                parts = needs.parts_below("done")
                paths |= {path or ("args",) for path in parts if path[:1] in ((), ("args",))}
        for limit in self.limits:
            if action in (limit.settings.actions or (action,)):
                by_name = limit.needs.parts.items()
                paths |= {(name, *path) for name, parts in by_name for path in parts}
        return paths

    @cached_property
    def _needs_of_each(self) -> list[Needs]:
        """Return the needs of each rule and limit that reads `done`."""
        of_rules = (self._needs_of([rule], []) for rule in self.rules)
        every = (*of_rules, *(limit.needs for limit in self.limits))
        return [needs for needs in every if "done" in needs.selections]

    def _needs_of(self, rules: Iterable[CompiledRule], limits: Sequence[CompiledLimit]) -> Needs:
        values = [*(rule.require for rule in rules), *(limit.sum for limit in limits)]
        return self._needs(values, [limit.per for limit in limits])

    def _needs(self, values: Iterable[Expression | None], keys: Iterable[Expression]) -> Needs:
        variables = {name: variable.tree for name, variable in self.variables.items()}
        trees = (value.tree for value in values if value)
        return needs_of(trees, variables, (key.tree for key in keys))

    def _compile_schemas(self) -> Iterator[tuple[str, ArgumentSchema]]:
        for name, declared in self._policy.actions.items():
            try:
                if declared.arguments is not None:
                    yield name, ArgumentSchema(declared.arguments)
            except ValueError as error:
                message = f"the argument schema of {name!r} is wrong: {error}."
                raise self._document.mistake(("actions", name, "arguments"), message) from None

    def _compile_bounds(self, name: str) -> Bounds:
        where = ("params", name)
        if not _NAME.fullmatch(name):
            message = f"the parameter {name!r} can't be read; name it with letters, digits and _."
            raise self._document.mistake(where, message)
        try:
            bounds = Bounds(self._policy, name)
        except ValueError as error:
            raise self._document.mistake(
                where, f"the schema of {name!r} is wrong: {error}."
            ) from None
        if (default := self._policy.params[name].get("default")) is None:
            raise self._document.mistake(where, f"the parameter {name!r} needs a `default`.")
        if problem := bounds.problem(default):
            raise self._document.mistake(
                where, f"the default of {name!r} is out of bounds: {problem}."
            )
        return bounds

    def _compile_variable(self, name: str) -> Expression:
        where = ("variables", name)
        if not _NAME.fullmatch(name):
            message = f"the variable {name!r} can't be read; name it with letters, digits and _."
            raise self._document.mistake(where, message)
        return self._compile(self._policy.variables[name], None, f"variable {name!r}", *where)

    def _follow_variables(self) -> dict[str, Reads]:
        uses = {name: variable.reads.variables for name, variable in self.variables.items()}
        try:
            order = list(TopologicalSorter(uses).static_order())
        except CycleError as error:
            cycle = error.args[1][::-1]
            message = f"the variables read each other in a circle: {' → '.join(cycle)}."
            raise self._document.mistake(("variables", cycle[0]), message) from None
        reads: dict[str, Reads] = {}
        depths: dict[str, int] = {}
        for name in order:
            reads[name] = merged([self.variables[name].reads, *map(reads.__getitem__, uses[name])])
            depths[name] = 1 + max(map(depths.__getitem__, uses[name]), default=0)
            if depths[name] > MAX_VARIABLE_DEPTH:
                message = f"over {MAX_VARIABLE_DEPTH} variables read one another; merge some."
                raise self._document.mistake(("variables", name), message)
        return reads

    def _compile_rule(self, n: int, rule: Rule) -> CompiledRule:
        if rule.require is None:
            return CompiledRule(rule, None, digest({"check": rule.check}).hex(), False)
        require = self._compile(
            rule.require, _CONDITION, f"rule {rule.id!r}", "rules", n, "require"
        )
        reads = self._reads([require])
        meaning = [rule.require, self._definitions(reads)] if reads.variables else rule.require
        is_changeable = any(path[0] in (*HISTORIES, "now", "params") for path in reads.paths)
        reads_seen = any(path[0] == "seen" for path in reads.paths)
        own = frozenset(p[:2] for p in reads.paths if reads_seen and p[0] in ("args", "facts"))
        return CompiledRule(rule, require, digest(meaning).hex(), is_changeable, own)

    def _compile_limit(self, n: int, limit: ActionLimit) -> CompiledLimit:
        what = f"of the limit {limit.id!r}"
        per = self._compile(limit.per, "a string", f"`per` {what}", "limits", n, "per")
        amount = None
        if limit.sum:
            amount = self._compile(limit.sum, "a number", f"`sum` {what}", "limits", n, "sum")
        reads = self._reads([per, amount] if amount else [per])
        if ("text",) in reads.paths:  # it is not kept for as long as a window may last
            message = f"the limit {limit.id!r} reads `text`, which only rules can."
            raise self._document.mistake(("limits", n), message)
        actions = sorted(set(limit.actions or ()))
        meter = digest([limit.sum, limit.per, actions, self._definitions(reads)])
        return CompiledLimit(limit, amount, per, reads, self._needs([amount], [per]), meter)

    def _compile_discard(self, n: int, source: str) -> Expression:
        what = f"discard rule {n + 1}"
        condition = self._compile(source, _CONDITION, what, "discard", n)
        if any(path[0] in ("seen", "done", "now") for path in self._reads([condition]).paths):
            message = f"{what} reads `seen`, `done` or `now`, which only rules and limits can."
            raise self._document.mistake(("discard", n), message)
        return condition

    def _reads(self, expressions: Iterable[Expression]) -> Reads:
        own = merged(expression.reads for expression in expressions)
        return merged([own, *(self._variable_reads[name] for name in own.variables)])

    def _definitions(self, reads: Reads) -> dict[str, str]:
        return {name: self._policy.variables[name] for name in reads.variables}

    def _compile(self, source: str, gives: str | None, what: str, *path: str | int) -> Expression:
        try:
            expression = Expression(source, gives)
        except ConditionError as error:
            kind = "condition" if gives == _CONDITION else "expression"
            raise self._document.mistake(path, f"{what} is not a valid {kind}: {error}.") from None
        defined = {
            "vars": ("variable", "variables", list(self._policy.variables)),
            "params": ("parameter", "params", list(self._policy.params)),
        }
        for root, name in (each[:2] for each in expression.reads.paths if each[1:]):
            if root in defined and name not in defined[root][2]:
                kind, section, names = defined[root]
                near = get_close_matches(name, names, n=1)
                remedy = f"Did you mean {near[0]!r}?" if near else f"Define it under `{section}`."
                message = f"{what} reads the unknown {kind} {name!r}. {remedy}"
                raise self._document.mistake(path, message)
        return expression
