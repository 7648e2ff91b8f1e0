import os
import shutil

import pytest

from dev.layout import STATE


@pytest.fixture(scope="session")
def new_state():
    """Makes an empty folder in .galaxy, where the servers' logs stay."""
    # As the first process of a namespace, the tests take their mounts and servers with them when they end.
    if os.getpid() != 1:
        pytest.exit("These tests need namespaces of their own. Run them through make.")

    def make(name):
        shutil.rmtree(STATE / name, ignore_errors=True)
        (STATE / name).mkdir(parents=True)
        return STATE / name

    return make
