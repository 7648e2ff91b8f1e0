"""Tests between subtypes, in two simulated cohorts whose mixes of subtypes are 90:10 and 10:90."""

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import Classify, Differential, Model, Prepare
from deepautoglioma.biology import pathways
from deepautoglioma.cohort import Cohort, Omic
from deepautoglioma.explain import contrasts, markers
from deepautoglioma.stats import design_effect
from deepautoglioma.stats.moments import moments

GENES, REAL = pd.Index([f"G{number}" for number in range(1000)]), 5


@pytest.fixture(scope="module")
def fitted():
    """Only the first `REAL` genes differ between the subtypes. The others vary together in fives."""
    random, batch = np.random.default_rng(0), np.arange(120) >= 60
    subtype = (np.arange(120) % 60 < 54) ^ batch
    values = 8 + random.normal(size=(120, 1000)) + random.normal(size=(120, 200)).repeat(5, 1)
    values += np.outer(batch, random.normal(size=1000))
    values[:, :REAL] += 4 * subtype[:, None]
    ids = pd.Index([f"P{number}" for number in range(120)], name="sample")
    cohort = Cohort(
        pd.DataFrame({"patient": ids, "label": np.where(subtype, "A", "B")}, ids),
        {"expression": Omic(values.astype(np.float32), GENES, np.arange(120))},
        batches=pd.DataFrame({"expression": np.where(batch, "one", "two")}, ids, dtype=object),
    )
    model = Model([Prepare(), Differential(), Classify(method="ridge")])
    return model, model.fit_transform(cohort, recognise=False)


def test_the_anova_holds_its_null_rate(fitted):
    found = fitted[0].get("differential").omics_["expression"]
    assert 0.02 < (found["p"][REAL:] < 0.05).mean() < 0.09
    assert found["passed"][:REAL].all() and found["passed"][REAL:].sum() < 5


@pytest.mark.parametrize("table", [markers, contrasts])
def test_few_markers_are_false(fitted, table):
    found = set(table(*fitted)["feature"])
    assert found >= set(GENES[:REAL]) and len(found) < REAL + 5


def test_gene_sets_hold_their_null_rate(fitted):
    sets = {f"set {start}": list(GENES[start : start + 5]) for start in range(REAL, 1000, 5)}
    values = pathways.gene_values(*fitted, "expression", sets)
    table = pathways.rank_sets(values, pathways.rankings_of(fitted[1], "expression", None), sets, 5, 5)
    assert (table["p"] < 0.05).mean() < 0.09


def test_design_effects_are_those_of_a_linear_model_with_batch():
    random = np.random.default_rng(0)
    batch = random.integers(2, size=90)
    subtype = (batch + random.choice(3, 90, p=[0.7, 0.2, 0.1])) % 3
    classes, y = np.eye(3)[subtype], random.normal(size=90)
    counts, full = np.eye(2)[batch].T @ classes, np.column_stack([classes, batch])
    contrast = np.array([1.0, -1, 0])
    with_batch, alone = (contrast @ np.linalg.inv(x.T @ x)[:3, :3] @ contrast for x in (full, classes))
    assert design_effect.of_contrasts(counts, contrast[None]) == pytest.approx(with_batch / alone, 1e-4)

    (coef, (residual,)), (_, (without,)) = (np.linalg.lstsq(x, y)[:2] for x in (full, np.eye(2)[batch]))
    found = moments((y - coef[3] * batch)[:, None], np.arange(90), subtype)
    f, _ = found.anova(design_effect.of_anova(counts, found.mean))
    assert f == pytest.approx((without - residual) / 2 / (residual / 87), 1e-3)
