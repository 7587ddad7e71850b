"""The manual's examples run, and print what the manual shows.

Each page is followed from top to bottom, in an empty folder that has `examples/` in it.

| A fenced block in | Is |
|---|---|
| `python` | Run. It must print the `text` block that follows it, or else nothing. |
| `python`, opening with `# examples/FILE` | Not run. It must be an excerpt of that file. |
| `console` | Run in one shell. The lines after `$ ` are commands, and the others their output. |
| `yaml`, opening with `# FILE` | Saved under that name. |
| `sh` | Not run. It is for installing, starting and stopping. |

In an output, `...` matches any text, and all white space is alike. `$TRACE_ID` is the latest run.
Examples keep to the realms in `REALMS`, which are erased before each page.
"""

import doctest
import os
import re
import subprocess
import sys
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from types import ModuleType

import pytest
import yaml

from antahkarana import Antahkarana, AsyncAntahkarana
from antahkarana.utils.procfile import read_procfile
from docs import generate
from tests.support import ROOT, command

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
REALMS = ("user:42", "user:7", "shop")
FENCED_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*\n)", re.MULTILINE)


def blocks(page):
    """Each fenced block of a page, as its language and its text."""
    return FENCED_BLOCK.findall(page.read_text())


def has_examples(page):
    return any(language in ("python", "console") for language, _ in blocks(page))


def page_name(page):
    return str(page.relative_to(ROOT))


def matches(shown, printed):
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    return doctest.OutputChecker().check_output(shown, printed, flags)


def run_python(code, module):
    with redirect_stdout(StringIO()) as printed:
        exec(compile(code, "example.py", "exec"), vars(module))
    return printed.getvalue()


def run_shell(script, mind):
    latest = mind.runs(limit=1)
    env = os.environ | {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "TRACE_ID": latest[0]["trace_id"] if latest else "",
    }
    script = script.replace("$TRACE_ID", env["TRACE_ID"])
    if re.fullmatch(
        r"(antahkarana [\w ./:-]+\n)+", script
    ):  # it needs no shell, so it can be quick
        done = [command(*line.split()[1:]) for line in script.splitlines()]
        assert [each.stderr for each in done if each.returncode] == []
        return "".join(each.stdout for each in done)
    return subprocess.check_output(["sh", "-ec", script], env=env, text=True)


def is_excerpt(code):
    comment, _, excerpt = code.partition("\n")
    source = (ROOT / comment.removeprefix("# ")).read_text()
    return " ".join(excerpt.split()) in " ".join(source.split())


@pytest.fixture
def module(mind, servers, tmp_path, monkeypatch):
    """The module in which a page's Python runs, with an empty folder and empty realms."""
    for realm in REALMS:
        mind.erase(realm)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DATABASE_URL", servers.database_url)  # that of the reader's own app
    module = ModuleType("example")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    yield module
    for value in vars(module).values():
        if isinstance(value, Antahkarana | AsyncAntahkarana):
            getattr(value, "sync", value).close()
    for realm in REALMS:
        mind.erase(realm)


@pytest.mark.parametrize("page", [page for page in PAGES if has_examples(page)], ids=page_name)
def test_the_examples_print_what_the_page_shows(page, module, mind):
    found = blocks(page)
    for (language, text), following in zip(found, [*found[1:], ("", "")], strict=True):
        if language == "yaml" and (named := re.match(r"# (\S+\.yaml)\n", text)):
            Path(named[1]).write_text(text)
        elif language == "python" and text.startswith("# examples/"):
            assert is_excerpt(text), text
        elif language == "python":
            shown = following[1] if following[0] == "text" else ""
            printed = run_python(text, module)
            assert matches(shown, printed), f"It printed:\n{printed}\nThe page shows:\n{shown}"
        elif language == "console":
            shown = COMMAND.sub("", text)
            printed = run_shell("".join(COMMAND.findall(text)), mind)
            assert matches(shown, printed), f"It printed:\n{printed}\nThe page shows:\n{shown}"


def test_every_guide_has_an_example_that_runs():
    guides = list((DOCS / "how-to").glob("*.md"))
    assert guides
    assert [guide.name for guide in guides if not has_examples(guide)] == []


def test_the_reference_is_what_the_source_generates():
    stale = [page.name for page, text in generate.pages().items() if page.read_text() != text]
    assert stale == [], "Run `make reference`."


@pytest.mark.parametrize("page", ["design.md", "contributing.md"])
def test_every_path_that_a_contributor_is_sent_to_exists(page):
    paths = re.findall(r"`((?:[a-z_]+/)+(?:\w+\.\w+)?)`", (DOCS / page).read_text())
    roots = (ROOT, ROOT / "src/antahkarana")
    assert paths
    assert [path for path in paths if not any((root / path).exists() for root in roots)] == []


def test_the_example_of_a_layer_fits_the_base_class():
    [code] = [text for language, text in blocks(DOCS / "contributing.md") if language == "py"]
    script = (
        '__name__ = "antahkarana.workers.guard.samyama"\n'
        + code.replace("LayerID.SAMYAMA", "LayerID.KARMA")
        + "print(Samyama(None).record_type.artifact)"
    )
    # In another process, since a record's class would stay in every later receipt.
    assert subprocess.check_output([sys.executable, "-c", script]) == b"restraint_record\n"


def test_every_file_and_test_on_the_map_of_origins_exists():
    page = (DOCS / "origins.md").read_text()
    tests = "".join(path.read_text() for path in (ROOT / "tests").rglob("test_*.py"))
    files = re.findall(r"`(\w+/[\w/]+\.\w+)`", page)
    names = re.findall(r"(?m)\| `(\w+)` \|$", page)
    assert [file for file in files if not (ROOT / "src/antahkarana" / file).exists()] == []
    assert [name for name in names if f"def test_{name}(" not in tests] == []
    assert min(len(files), len(names)) > 50


def test_compose_runs_every_process_of_the_procfile_and_has_no_default_password():
    text = (ROOT / "deploy/compose.yaml").read_text()
    services = yaml.safe_load(text)["services"]
    for name, arguments in read_procfile().items():
        assert services[name]["command"].startswith(" ".join(["antahkarana", *arguments]))
    assert all("healthcheck" in service for service in services.values())
    assert set(re.findall(r"\$\{\w+(..)", text)) == {":?"}


@pytest.mark.parametrize("page", [ROOT / "README.md", ROOT / "deploy/README.md"], ids=page_name)
def test_every_link_outside_the_manual_leads_somewhere(page):
    """MkDocs checks the manual's own links."""
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
