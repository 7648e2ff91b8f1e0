"""A private Tool Shed with one account: from PyPI, on SQLite, listening on loopback only."""

import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

import requests
from bioblend.toolshed import ToolShedInstance

from dev.deploy.package import REPOSITORY, SHED_YML
from dev.layout import GALAXY_BIN
from dev.local_galaxy import EMAIL, USER
from dev.processes import free_port, running, wait_for

OWNER = USER


@contextmanager
def local_tool_shed(state: Path) -> Iterator[ToolShedInstance]:
    """The Tool Shed, as OWNER sees it."""
    port, admin_key = free_port(), secrets.token_hex(16)
    url = f"http://127.0.0.1:{port}"
    folders = {name: state / name for name in ("data_dir", "hgweb_config_dir", "file_path", "new_file_path")}
    for folder in folders.values():
        folder.mkdir(parents=True)
    options = folders | {
        "root_dir": state,
        "tool_data_path": state / "tool-data",
        "database_connection": f"sqlite:///{state}/shed.sqlite?isolation_level=IMMEDIATE",
        "datatypes_config_file": files("galaxy.config") / "sample" / "datatypes_conf.xml.sample",
        "tool_shed_url": url,
        "bootstrap_admin_api_key": admin_key,
        "id_secret": secrets.token_hex(16),
        "log_level": "INFO",
    }
    config, log = state / "tool_shed.yml", state / "tool_shed.log"
    config.write_text(json.dumps({"tool_shed": options}, indent=2, default=str))
    command = [GALAXY_BIN / "uvicorn", "--factory", "tool_shed.webapp.fast_factory:factory", f"--port={port}"]
    variables = {"TOOL_SHED_CONFIG_FILE": str(config), "PATH": f"{GALAXY_BIN}:{os.environ['PATH']}"}
    with running(command, log, cwd=state, env=os.environ | variables) as server:
        wait_for(f"{url}/api/version", server, log)
        yield ToolShedInstance(url, _open_account(ToolShedInstance(url, admin_key)))


def newest_revision(shed: ToolShedInstance) -> str:
    return shed.repositories.get_ordered_installable_revisions(REPOSITORY, OWNER)[-1]


def _open_account(admin: ToolShedInstance) -> str:
    """OWNER's key. The categories that the package names have to exist too."""
    password = secrets.token_hex(16)
    admin.make_post_request(f"{admin.url}/users", {"username": OWNER, "email": EMAIL, "password": password})
    for name in SHED_YML["categories"]:
        admin.make_post_request(f"{admin.url}/categories", {"name": name, "description": name})
    return requests.get(f"{admin.url}/authenticate/baseauth", auth=(EMAIL, password)).json()["api_key"]
