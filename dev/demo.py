"""Classify the simulated example in a Galaxy that lives just long enough."""

from pathlib import Path
from tempfile import TemporaryDirectory

from dev.layout import ROOT
from dev.library import EXAMPLE_FORM, run_workflow
from dev.local_galaxy import LocalGalaxy

OUT = ROOT / "build" / "demo"
KEPT = {
    "Model": "model.zip",
    "Scores": "metrics.tsv",
    "Held-out predictions": "predictions.tsv",
    "Report": "report.pdf",
}


def main() -> None:
    print("Starting Galaxy...", flush=True)
    OUT.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as state, LocalGalaxy(Path(state)) as galaxy:
        print("Running the classification workflow on the simulated patients of test-data/...", flush=True)
        outputs = run_workflow(galaxy.user, "classification", EXAMPLE_FORM)
        for label, name in KEPT.items():
            (OUT / name).write_bytes(galaxy.user.datasets.download_dataset(outputs[label]))
            print(f"{label}: {OUT / name}")


if __name__ == "__main__":
    main()
