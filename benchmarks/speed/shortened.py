"""The suite's command line, with the presets' epochs cut. Usage: shortened.py SHARE ARGUMENTS...

Its last line is the number of seconds during which a network was being compiled or trained.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

from deepautoglioma.cli import main
from deepautoglioma.presets import SETTINGS
from deepautoglioma.runtime import limit_threads

from benchmarks.speed.measure import covered

FEWEST_EPOCHS = 10


def timed(function: Callable, spans: list[tuple[float, float]]) -> Callable:
    def call(*arguments: Any) -> Any:
        began = time.monotonic()
        outcome = function(*arguments)
        spans.append((began, time.monotonic()))
        return outcome

    return call


def run(share: float, arguments: list[str]) -> int:
    limit_threads()
    from deepautoglioma.networks import training

    # Presets share some of their dictionaries, and each must be cut only once.
    for settings in {id(step): step for preset in SETTINGS.values() for step in preset.values()}.values():
        if "epochs" in settings:
            settings["epochs"] = max(FEWEST_EPOCHS, round(settings["epochs"] * share))
    spans: list[tuple[float, float]] = []
    training.train = timed(training.train, spans)
    status = main(arguments)
    print(covered(spans))
    return status


if __name__ == "__main__":
    sys.exit(run(float(sys.argv[1]), sys.argv[2:]))
