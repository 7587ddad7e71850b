import tomllib

import yaml
from packaging.specifiers import SpecifierSet

from tests.support import ROOT


def test_the_metadata_and_the_manual_name_the_same_pythons():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    allowed = list(SpecifierSet(project["requires-python"]).filter(f"3.{n}" for n in range(40)))
    assert allowed == [line.split()[-1] for line in project["classifiers"] if " :: 3." in line]
    for name in ("README.md", "docs/index.md", "Makefile"):
        assert f"Python {allowed[0]} to {allowed[-1]}" in (ROOT / name).read_text()


def test_the_image_can_serve_mcp_and_compose_passes_on_the_public_addresses():
    assert "/source[llm,mcp]" in (ROOT / "deploy/Dockerfile").read_text()
    web = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())["services"]["web"]
    assert {"ANTAHKARANA_CONSOLE_URL", "ANTAHKARANA_FLOWER_URL"} <= set(web["environment"])
