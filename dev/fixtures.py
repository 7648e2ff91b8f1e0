"""Write test-data/fitted, which tool and workflow tests start from. Runs in the product's environment.

The models hold no network, so the tests that read them need not wait for TensorFlow.
"""

import io
import shutil
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from deepautoglioma.cli.runner import run_stage

from dev.layout import TEST_DATA

FITTED = TEST_DATA / "fitted"


def write_fixtures(scratch: Path) -> None:
    def run(stage: str, kept: dict[str, str] | None = None, **options: object) -> Path:
        out = Path(mkdtemp(dir=scratch))
        run_stage(stage, options, out)
        for name, fixture in (kept or {}).items():
            shutil.copy(out / name, FITTED / fixture)
        return out

    def given(model: str) -> dict[str, Path]:
        return {"cohort": FITTED / "cohort.h5mu", "model": FITTED / f"{model}.zip"}

    def extend(model: str, stage: str, name: str | None = None, **options: object) -> None:
        run(stage, {"model.zip": f"{name or stage}.zip"}, **given(model), **options)

    tables = {name: TEST_DATA / f"{name}.tsv" for name in ("expression", "methylation", "clinical")}
    kept = {"cohort.h5mu": "cohort.h5mu", "model.zip": "prepare.zip", "result.zip": "result.zip"}
    further = {"protein": TEST_DATA / "protein.tsv"}
    run("prepare", kept, **tables, omic=further, label="subtype", time="os_days", event="os_event")
    extend("prepare", "pair", annotation=TEST_DATA / "annotation.tsv")
    extend("pair", "classify", method="ridge")
    extend("pair", "encode", method="pca", latent=4)
    extend("encode", "cluster")
    extend("cluster", "classify", "prognosis", method="ridge")
    run("drivers", {"genes.tsv": "genes.tsv"}, **given("cluster"))

    new = TEST_DATA / "new-expression.tsv"
    run("predict", {"predictions.tsv": "predictions.tsv"}, model=FITTED / "prognosis.zip", expression=new)
    (FITTED / "one-sample.tsv").write_text("".join(_two_columns(new)[1:]))
    (FITTED / "without-survival.tsv").write_text("".join(_two_columns(TEST_DATA / "new-clinical.tsv")))

    plans = sorted(run("evaluate", **given("classify"), folds=2, plan=2).glob("plans/*.json"))
    shutil.copy(plans[0], FITTED / "plan.json")
    for number, plan in enumerate(plans, 1):
        run("evaluate", {"part.zip": f"part-{number}.zip"}, **given("classify"), part=plan)


def _two_columns(table: Path) -> list[str]:
    return ["\t".join(line.split("\t")[:2]) + "\n" for line in table.read_text().splitlines()]


if __name__ == "__main__":
    FITTED.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
        write_fixtures(Path(folder))
