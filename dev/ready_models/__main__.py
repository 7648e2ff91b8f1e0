"""Rebuild the ready models and docs/ready-models.md: `make ready-models DATA=folder`."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from deepautoglioma.ready import FOLDER, READY_MODELS
from deepautoglioma.runtime import say
from deepautoglioma.store.model_file import save_model

from benchmarks.accuracy.page import write_generated
from dev.layout import ROOT
from dev.ready_models.cards import markdown, with_card
from dev.ready_models.scoring import held_out_scores
from dev.ready_models.training import train


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m dev.ready_models", description=__doc__)
    parser.add_argument("data", type=Path, help="folder laid out as docs/accuracy.md says")
    data, sections = parser.parse_args().data, []
    with TemporaryDirectory() as folder:
        work = Path(folder)
        for name in READY_MODELS:
            model, cohort = train(name, data, work)
            say(f"Scoring {name}")
            model.card = with_card(model, held_out_scores(model, cohort, data))
            save_model(model, work / f"{name}.zip")
            sections.append(markdown(name, model.card))
        for name in READY_MODELS:
            _compress(work / f"{name}.zip", FOLDER / f"{name}.zip")
    write_generated(ROOT / "docs/ready-models.md", "make ready-models", "\n\n".join(sections))


def _compress(saved: Path, shipped: Path) -> None:
    """The suite does not compress its files, since stages save them often. These two are saved once."""
    with ZipFile(saved) as source, ZipFile(shipped, "w") as target:
        for member in source.infolist():
            target.writestr(member, source.read(member), ZIP_DEFLATED)


main()
