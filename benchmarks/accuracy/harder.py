"""Does the default keep up with its baselines on classes that are harder than the gliomas' own?"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from deepautoglioma import Classify, Cohort, Differential, Encode, Model, Prepare, read_tables
from deepautoglioma.evaluation.design import Design
from deepautoglioma.evaluation.variants import TITLES, variants
from deepautoglioma.io.text.tsv import write_tsv
from deepautoglioma.runtime import in_threads

from benchmarks.accuracy.bench import Bench, read
from benchmarks.accuracy.harder_cohorts import SHAPES, by_nearest_centroid, simulated_cohort

TRAINING_PATIENTS, TEST_PATIENTS, DRAWS, FOLDS = 700, 1000, 2, 5
DEFAULT, DISCRIMINANT = "default", "discriminant alone"
RELABELLED = "TCGA gliomas, by nearest centroid on 50 genes"

Trial = tuple[str, Cohort, np.ndarray, np.ndarray]
"""A title, a cohort, and its training and test rows."""


def harder(bench: Bench, task: str, out: Path) -> None:
    """Write records.tsv: for each test patient, which models name their class."""
    recipe = Model([Prepare(), Differential(), Encode(), Classify()], seed=bench.seed)
    trials = enumerate(_trials(bench, task, recipe))
    records = pd.concat(in_threads(lambda trial: _records(recipe, *trial), list(trials)))
    out.mkdir(parents=True)
    write_tsv(records, out / "records.tsv")


def table(bench: Bench) -> Iterator[list[object]]:
    """A header, then each kind of cohort's accuracies, and their mean."""
    models = [DEFAULT, TITLES["no-network"], DISCRIMINANT, TITLES["ridge"], TITLES["forest"]]
    yield [
        "Classes",
        "Default",
        "Without networks",
        "Discriminant alone",
        "Ridge",
        "Forest",
        "Network's share",
    ]
    if (folder := bench.folder("harder", "molecular_class")).exists():
        means = read(folder / "records.tsv").groupby("classes", sort=False)[[*models, "share"]].mean()
        means.loc["mean"] = means.mean()
        for title, row in means.iterrows():
            yield [title, *(f"{row[model]:.3f}" for model in models), f"{row['share']:.2f}"]


def _trials(bench: Bench, task: str, recipe: Model) -> Iterator[Trial]:
    files = {name: bench.inputs(task)[name] for name in ("expression", "methylation", "clinical", "label")}
    gliomas, rows = read_tables(**files), np.arange(TRAINING_PATIENTS + TEST_PATIENTS)
    for seed in range(bench.seed, bench.seed + DRAWS):
        cohort = by_nearest_centroid(gliomas, seed)
        for split in Design(folds=FOLDS).splits(recipe, cohort):
            yield RELABELLED, cohort, split.train, split.test[cohort.complete[split.test]]
        for shape in SHAPES:
            cohort = simulated_cohort(shape, len(rows), seed)
            yield f"simulated: {shape}", cohort, rows[:TRAINING_PATIENTS], rows[TRAINING_PATIENTS:]


def _records(recipe: Model, number: int, trial: Trial) -> pd.DataFrame:
    title, cohort, train, test = trial
    truth, cache = cohort.samples["label"].to_numpy()[test], {}

    def right(model: Model) -> np.ndarray:
        model.fit_transform(cohort, train, (number,), cache, recognise=False)
        return np.array(model.classes)[model.apply(cohort, test).probabilities.argmax(1)] == truth

    default = recipe.recipe()
    found = {DEFAULT: right(default), DISCRIMINANT: right(default.edit("classify", method="discriminant"))}
    found |= {TITLES[variant.name]: right(variant.recipe) for variant in variants(default, [])}
    share = default.get("classify").weights_["shares"][-1]
    return pd.DataFrame(found).astype(int).assign(classes=title, share=share)
