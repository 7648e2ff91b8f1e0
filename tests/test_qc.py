from dataclasses import replace

import numpy as np
import pytest
from deepautoglioma import qc
from deepautoglioma.io.text.remarks import Remarks
from deepautoglioma.simulate import simulate
from deepautoglioma.stages.quality import check_quality


@pytest.fixture(scope="module")
def large():
    return simulate(patients=200, genes=1000, cpgs=2000, one_omic=0).cohort


def overviews(expression, methylation):
    return qc.overview("expression", expression), qc.overview("methylation", methylation)


def test_a_clean_cohort_raises_no_alarm(large):
    both = overviews(*large.omics.values())
    assert not any(overview.outlier.any() for overview in both)
    assert not qc.agreement(*both).mismatch.any()


def test_a_scrambled_sample_is_an_outlier(large):
    omic = large.omics["expression"]
    values = omic.values.copy()
    np.random.default_rng(0).shuffle(values[omic.rows[7]])
    assert np.flatnonzero(qc.overview("expression", replace(omic, values=values)).outlier).tolist() == [7]


def test_a_swap_is_found_with_its_partner(large):
    labels, omic = large.samples["label"].to_numpy(), large.omics["methylation"]
    pair = [0, int(np.argmax(labels != labels[0]))]
    rows = omic.rows.copy()
    rows[pair] = rows[pair[::-1]]
    found = qc.agreement(*overviews(large.omics["expression"], replace(omic, rows=rows)))
    assert found.samples[found.mismatch].tolist() == pair
    assert found.partner[found.mismatch].tolist() == pair[::-1]


def test_among_many_omics_only_the_swapped_one_is_named(large):
    labels, omic = large.samples["label"].to_numpy(), large.omics["methylation"]
    pair = [0, int(np.argmax(labels != labels[0]))]
    rows = omic.rows.copy()
    rows[pair] = rows[pair[::-1]]
    more = {"protein": replace(omic, rows=rows), **dict.fromkeys(["a", "b", "c"], omic)}
    quality = check_quality(replace(large, omics=large.omics | more), Remarks())
    flags = quality.flags[quality.flags != ""]
    assert flags.tolist() == [
        f"possible swap between expression and protein; its protein fits {other}"
        for other in flags.index[::-1]
    ]
    assert flags.index.equals(large.samples.index[pair]) and len(quality.pictures) == 2


def test_unrelated_omics_are_not_judged(large):
    omic = large.omics["methylation"]
    unrelated = replace(omic, rows=np.random.default_rng(0).permutation(omic.rows))
    assert qc.agreement(*overviews(large.omics["expression"], unrelated)) is None


def test_shortlists_give_a_large_cohort_nearly_the_same_correlations(large, monkeypatch):
    omic = large.omics["methylation"]
    exact = qc.overview("methylation", omic).neighbour_correlation
    monkeypatch.setattr(qc, "MOST_COMPARED", 100)
    np.testing.assert_allclose(1 - qc.overview("methylation", omic).neighbour_correlation, 1 - exact, 0.1)
