"""The suite's command line, with one function timed and the presets' epochs cut.

Usage: timed.py MODULE:FUNCTION EPOCH_SHARE ARGUMENTS...
Its last line is the number of seconds during which that function was running, on any thread.
"""

import sys
import time
from importlib import import_module
from typing import Any

from deepautoglioma.cli import main
from deepautoglioma.presets import SETTINGS
from deepautoglioma.runtime import limit_threads

from benchmarks.speed.measure import covered

FEWEST_EPOCHS = 10


def run(watched: str, share: float, arguments: list[str]) -> int:
    limit_threads()
    # Presets share some of their dictionaries, and each must be cut only once.
    for settings in {id(step): step for preset in SETTINGS.values() for step in preset.values()}.values():
        if "epochs" in settings:
            settings["epochs"] = max(FEWEST_EPOCHS, round(settings["epochs"] * share))
    path, name = watched.split(":")
    module = import_module(f"deepautoglioma.{path}")
    function, spans = getattr(module, name), []

    def timed(*arguments: Any, **keywords: Any) -> Any:
        began = time.monotonic()
        outcome = function(*arguments, **keywords)
        spans.append((began, time.monotonic()))
        return outcome

    setattr(module, name, timed)
    status = main(arguments)
    if not spans:
        raise SystemExit(f"{watched} was never called.")
    print(covered(spans))
    return status


if __name__ == "__main__":
    sys.exit(run(sys.argv[1], float(sys.argv[2]), sys.argv[3:]))
