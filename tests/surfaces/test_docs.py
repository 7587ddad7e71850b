import re
import subprocess
import sys

import pytest
import yaml

from antahkarana.policy.loading import load_policy
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("README.md", "refunding {'amount': 40}"),
        ("docs/policy.md", "refunded 250"),
        ("docs/memory.md", "floor 2"),
        ("docs/http.md", ""),
    ],
)
def test_the_examples_run(mind, page, printed):
    mind.apply_policy(ROOT / "examples/policy.yaml")
    [program] = blocks(ROOT / page, "python")
    assert printed in subprocess.check_output([sys.executable, "-P", "-c", program], text=True)


def test_the_documented_policy_and_tuning_are_sound(mind):
    [policy], [tuning] = (
        blocks(ROOT / "docs" / page, "yaml") for page in ("policy.md", "layers.md")
    )
    assert load_policy(yaml.safe_load(policy)).policy.budget.per_realm == 5
    mind.apply_tuning(yaml.safe_load(tuning))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
