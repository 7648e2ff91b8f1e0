"""Counts against TPM, on simulated genes that are given real genes' names and lengths."""

from dataclasses import replace

import numpy as np
import pytest
from deepautoglioma import Classify, Model, Prepare, Risk
from deepautoglioma.steps.gene_length import fit_lengths, for_merged_cohorts, known_lengths, length_slope


def in_unit(cohort, unit):
    omic = cohort.omics["expression"]
    lengths = known_lengths().sample(len(omic.features), random_state=0)
    # Each pipeline has lengths of its own.
    own = 2 ** (lengths.to_numpy() + np.random.default_rng(0).normal(0, 0.2, len(lengths)) - 11)
    values = np.log2((2.0**omic.values - 1) * (own if unit == "counts" else 1) + 1).astype("f")
    return replace(cohort, omics={"expression": replace(omic, values=values, features=lengths.index)})


@pytest.mark.parametrize(("trained", "other"), [("counts", "tpm"), ("tpm", "counts")])
def test_the_other_kind_of_unit_gives_nearly_the_same_result(large, unseen, trained, other):
    model = Model([Prepare(), Risk(source="features"), Classify(method="ridge")])
    model.fit(in_unit(large.cohort, trained))
    rows = np.flatnonzero(unseen.omics["expression"].present)
    same, converted = (model.apply(in_unit(unseen, unit), rows) for unit in (trained, other))
    alone = model.apply(in_unit(unseen, other), rows[:1])
    del model.get("prepare").omics_["expression"]["lengths"]
    untouched, as_given = (model.apply(in_unit(unseen, unit), rows) for unit in (trained, other))

    def error(state, right):
        return np.nanstd(state.inputs["expression"].values - right.inputs["expression"].values)

    assert error(converted, same) < error(as_given, untouched) / 3
    assert np.abs(converted.probabilities - same.probabilities).mean() < 0.01
    assert np.abs(converted.risk - same.risk).mean() < 0.1 * same.risk.std()
    np.testing.assert_allclose(alone.risk, converted.risk[:1], atol=1e-4)


def test_a_sample_of_another_platform_keeps_its_trend():
    rng, table = np.random.default_rng(0), known_lengths()[:2000]
    mean = rng.normal(8, 2, len(table))
    lengths = fit_lengths(table.index, mean)
    per_length = mean - lengths["length"]
    assert length_slope(per_length, mean, lengths) == pytest.approx(-1)
    assert length_slope(per_length + rng.normal(0, 3, len(mean)), mean, lengths) == 0


def test_the_table_has_real_lengths_by_symbol_and_ensembl_id():
    lengths = 2 ** known_lengths()
    assert lengths["MUC16"] > 30_000 > 2000 > lengths["HBB"]
    assert 1000 < lengths["ENSG00000118473"] < 10_000


def test_in_merged_cohorts_no_platform_is_divided_by_the_limit():
    rng, genes = np.random.default_rng(0), known_lengths().index[:2000]
    mean = rng.normal(8, 1.5, len(genes))
    lengths = fit_lengths(genes, mean)
    near, far = (mean + 0.5 * lengths["length"] + rng.normal(0, noise, len(genes)) for noise in (0.3, 2))
    assert length_slope(far, mean, for_merged_cohorts(lengths, [near], mean)) == 0
    assert length_slope(far, mean, for_merged_cohorts(lengths, [near, far], mean)) > 0.3
