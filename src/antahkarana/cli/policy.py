"""Commands on the policy, tools' results and halts."""

from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from antahkarana.cli.common import (
    OPTIONS_FIRST,
    AnyRealm,
    AsJson,
    By,
    Realm,
    Reason,
    ServerCommand,
    Time,
    connect,
    flag,
    from_json,
    text_or_stdin,
)
from antahkarana.cli.output import show, show_table
from antahkarana.contracts.errors import AntahkaranaError, require_extra

commands = typer.Typer()
policy = typer.Typer(help="Check, test, apply and show a policy.", no_args_is_help=True)
commands.add_typer(policy, name="policy")


@policy.command()
def check(file: Path, as_json: AsJson = False) -> None:
    """Check a policy file. It needs no server."""
    from antahkarana.policy.loading import load_policy

    checked = load_policy(file).policy
    parts = {"action": checked.actions, "rule": checked.rules, "limit": checked.limits}
    counts = ", ".join(
        f"{len(some)} {name}{'s' * (len(some) != 1)}" for name, some in parts.items()
    )
    show(checked, as_json, f"The policy {checked.version} is sound, with {counts}.")


@policy.command("show")
def show_policy(as_json: AsJson = False) -> None:
    """Print the current policy, as YAML that `apply` takes back."""
    import yaml

    current = connect().policy()
    show(current, as_json, lambda _: print(yaml.safe_dump(current, sort_keys=False), end=""))


@policy.command()
def apply(file: Path, as_json: AsJson = False) -> None:
    """Check a policy file, and make it current for every worker."""
    version = connect().apply_policy(file)
    show({"version": version}, as_json, f"The policy {version} is now current.")


@policy.command()
def test(file: Path, cases: Path, as_json: AsJson = False) -> None:
    """Try your own table of cases against a policy file. It needs no server."""
    from antahkarana.gate.cases import try_cases
    from antahkarana.policy.loading import load_policy

    results = try_cases(load_policy(file), cases)
    rows = (
        (
            "pass" if case.passed else "FAIL",
            case.name,
            case.expected,
            case.verdict + (f" (shadow: {', '.join(case.shadow)})" if case.shadow else ""),
            case.reason,
        )
        for case in results
    )
    show_table(results, as_json, ("", "case", "expected", "got", "reason"), rows)
    if failed := [result.name for result in results if not result.passed]:
        raise AntahkaranaError(
            f"{len(failed)} of {len(results)} cases failed, first {failed[0]!r}."
        )


@policy.command()
def shadow(realm: AnyRealm = None, since: Time = None, as_json: AsJson = False) -> None:
    """Sum up what each rule in shadow mode would have held."""
    summary = [rule for rule in connect().rule_summary(realm=realm, since=since) if rule.shadow]
    rows = (
        (rule.rule, rule.hold, rule.runs, rule.allowed, rule.latest_trace_id) for rule in summary
    )
    columns = ("rule", "would", "runs", "of which allowed", "trace id")
    show_table(summary, as_json, columns, rows, "No rule has objected in shadow mode.")


@policy.command()
def schema() -> None:
    """Print the JSON Schema of a policy file, for your editor."""
    print(files("antahkarana.policy").joinpath("policy.schema.json").read_text("utf-8"), end="")


@policy.command(context_settings=OPTIONS_FIRST)
def draft(command: ServerCommand) -> None:
    """Print a policy for an MCP server's tools, for you to edit."""
    require_extra("mcp", "mcp")
    from antahkarana.mcp.drafting import draft_policy, list_tools

    print(draft_policy(list_tools(command)), end="")


@commands.command()
def observe(
    tool: str,
    result: Annotated[str, typer.Argument(help="As JSON, or - for standard input.")],
    arguments: Annotated[str | None, typer.Option(help="As JSON.")] = None,
    realm: Realm = "default",
    session: str | None = None,
    provenance: Annotated[str, typer.Option(help="A source of the policy.")] = "default",
    as_json: AsJson = False,
) -> None:
    """Record what a tool returned, for rules to read."""
    connect().observe(
        tool,
        from_json(arguments, "--arguments"),
        from_json(text_or_stdin(result), "The result"),
        realm=realm,
        session=session,
        source={"provenance": provenance},
    )
    show({"observed": True}, as_json, "Observed.")


@commands.command()
def halt(
    realm: AnyRealm = None,
    agent: Annotated[str | None, typer.Option(help="Only this agent.")] = None,
    action: Annotated[str | None, typer.Option(help="Only this action.")] = None,
    by: By = None,
    reason: Reason = None,
    as_json: AsJson = False,
) -> None:
    """Stop actions on every worker, also those that are allowed and not yet claimed."""
    from antahkarana.client.base import services_of

    mind = connect()
    halted = mind.halt(realm, agent, action, by, reason)
    warning = services_of(mind).gate.warning_about(halted)
    lines = ("Halted.", warning, f"To end it: antahkarana lift-halt {halted.id}")
    show(halted, as_json, " ".join(filter(None, lines)))


@commands.command()
def lift_halt(halt_id: str, by: By = None, reason: Reason = None, as_json: AsJson = False) -> None:
    """End a halt."""
    lifted = connect().lift_halt(halt_id, by, reason)
    show(lifted, as_json, f"{lifted.lifted_by} has lifted the halt.")


@commands.command()
def halts(
    realm: AnyRealm = None,
    lifted: Annotated[bool, flag("--lifted", "Also those that have been lifted.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the halts that stand."""
    found = connect().halts(realm=realm, lifted=lifted)
    rows = (
        (
            each.id,
            *("all" if name is None else name for name in (each.realm, each.agent, each.action)),
            each.by,
            each.reason,
            each.lifted_by,
        )
        for each in found
    )
    columns = ("id", "realm", "agent", "action", "by", "reason", "lifted by")
    show_table(found, as_json, columns, rows, "Nothing is halted.")
