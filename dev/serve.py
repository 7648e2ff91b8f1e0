"""A local Galaxy to work in. Histories are kept from one start to the next."""

import argparse
import signal
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import requests

from dev.layout import STATE, TEST_DATA, workflow_files
from dev.library import EXAMPLE_FILES, example_sample, import_workflow, read_workflow, upload
from dev.local_galaxy import USER, LocalGalaxy
from dev.processes import free_port

EXAMPLE_HISTORY = "Simulated example"


def furnish(galaxy: LocalGalaxy) -> None:
    user = galaxy.user
    for path in workflow_files():
        import_workflow(user, read_workflow(path.stem))
    if not user.histories.get_histories(name=EXAMPLE_HISTORY):
        history = user.histories.create_history(EXAMPLE_HISTORY)["id"]
        with TemporaryDirectory() as folder:
            for path in (*(TEST_DATA / name for name in EXAMPLE_FILES), *example_sample(Path(folder))):
                upload(user, history, path)
        _open_at_next_login(galaxy, history)


def _open_at_next_login(galaxy: LocalGalaxy, history: str) -> None:
    """Galaxy opens the history of the user's last browser session, which an API key cannot set."""
    with requests.Session() as session:
        session.get(f"{galaxy.url}/login/start")
        context = session.get(f"{galaxy.url}/context").json()
        login = {
            "login": USER,
            "password": galaxy.password,
            "session_csrf_token": context["session_csrf_token"],
        }
        session.post(f"{galaxy.url}/user/login", json=login).raise_for_status()
        session.get(f"{galaxy.url}/history/set_as_current", params={"id": history}).raise_for_status()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8080)
    try:
        port = free_port(parser.parse_args().port)
    except OSError as error:
        raise SystemExit(f"{error.strerror}. Choose another port: make serve PORT=8081") from error
    print("Starting Galaxy...", flush=True)
    with suppress(KeyboardInterrupt), LocalGalaxy(STATE / "serve", port) as galaxy:
        furnish(galaxy)
        print(
            f"Open {galaxy.url}/workflows/list and log in as {USER}, password {galaxy.password}\n"
            "To call a sample: run 'call new patients' on simulated-glioma-methylation.tsv.\n"
            "To train: clinical.tsv has the columns subtype, os_days and os_event. Ctrl-C stops Galaxy.",
            flush=True,
        )
        signal.pause()


if __name__ == "__main__":
    main()
