"""The resource rules that admins are given. `make slurm-test` and `make pulsar-test` run jobs under them."""

import re

import pytest
import yaml

from dev.layout import ROOT, wrappers

RULES = yaml.safe_load((ROOT / "admin" / "tpv_deepautoglioma.yml").read_text())["tools"]


@pytest.mark.parametrize("form", ["{}", "shed/repos/owner/deepautoglioma/{}/1.0+galaxy0"])
def test_each_tool_has_one_rule_with_cores_and_memory(form):
    for wrapper in wrappers():
        tool = form.format(f"deepautoglioma_{wrapper.stem}")
        matching = [set(rule) for pattern, rule in RULES.items() if re.match(pattern, tool)]
        assert matching == [{"cores", "mem"}], tool
