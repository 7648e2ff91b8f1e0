"""The resource rules and the container recipe. The tests in dev/deploy run jobs with them."""

import re

import pytest
import yaml
from galaxy.tool_util.deps.mulled.mulled_build_files import generate_targets

from dev.deploy.container import RECIPE, required_packages
from dev.layout import ROOT, wrappers

RULES = yaml.safe_load((ROOT / "admin" / "tpv_deepautoglioma.yml").read_text())["tools"]


@pytest.mark.parametrize("form", ["{}", "shed/repos/owner/deepautoglioma/{}/1.0+galaxy0"])
def test_each_tool_has_one_rule_with_cores_and_memory(form):
    for wrapper in wrappers():
        tool = form.format(f"deepautoglioma_{wrapper.stem}")
        matching = [set(rule) for pattern, rule in RULES.items() if re.match(pattern, tool)]
        assert matching == [{"cores", "mem"}], tool


def test_the_container_recipe_has_the_wrappers_requirements():
    (recipe,) = generate_targets(RECIPE)
    assert recipe.targets == required_packages(), "Run `make container-recipe`."
