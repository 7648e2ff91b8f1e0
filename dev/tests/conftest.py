import shutil

import pytest

from dev.layout import STATE, TOOLS
from dev.local_galaxy import LocalGalaxy


@pytest.fixture(scope="session")
def galaxy():
    """A fresh Galaxy. Its logs, planemo's reports and the screenshots stay in .galaxy/test."""
    shutil.rmtree(STATE / "test", ignore_errors=True)
    settings = {"tool_data_table_config_path": TOOLS / "tool_data_table_conf.xml.test"}
    with LocalGalaxy(STATE / "test", settings=settings) as galaxy:
        yield galaxy
