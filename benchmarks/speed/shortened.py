"""The suite's command line, with the presets' epochs cut. Usage: shortened.py SHARE ARGUMENTS..."""

import sys

from deepautoglioma.cli import main
from deepautoglioma.presets import SETTINGS

FEWEST_EPOCHS = 10

# Presets share some of their dictionaries, and each must be cut only once.
for settings in {id(step): step for preset in SETTINGS.values() for step in preset.values()}.values():
    if "epochs" in settings:
        settings["epochs"] = max(FEWEST_EPOCHS, round(settings["epochs"] * float(sys.argv[1])))
sys.exit(main(sys.argv[2:]))
