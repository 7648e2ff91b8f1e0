"""A model that averages promoters, given new samples whose methylation has a row for each gene."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import Classify, Model, Pair, Prepare, promoter_links
from deepautoglioma.cohort import Omic
from deepautoglioma.evaluation.external import score_predictions


@pytest.fixture(scope="module")
def model(simulation, cohort):
    pair = Pair(links=promoter_links(simulation.annotation, cohort), average=True)
    return Model([Prepare(), pair, Classify(method="ridge")]).fit(cohort)


def by_gene(model, cohort):
    genes = model.apply(cohort).inputs["methylation"]
    omic = Omic(genes.values[:, ::-1].copy(), genes.features[::-1].str.lower(), genes.rows)
    return replace(cohort, omics={"methylation": omic})


def test_they_get_the_probabilities_that_their_cpgs_would(model, new_cohort):
    by_cpg = model.predict(replace(new_cohort, omics={"methylation": new_cohort.omics["methylation"]}))
    prediction = model.predict(by_gene(model, new_cohort))
    np.testing.assert_allclose(prediction.probabilities, by_cpg.probabilities, atol=1e-5)
    assert (prediction.table["called"] == "yes").mean() > 0.5


def test_a_model_of_merged_cohorts_reads_them_too(model, cohort, new_cohort):
    batches = pd.DataFrame(
        {"methylation": np.resize(["A", "B"], len(cohort))}, cohort.samples.index, dtype=object
    )
    merged = model.recipe().fit(replace(cohort, batches=batches))
    assert (merged.predict(by_gene(model, new_cohort)).table["called"] == "yes").mean() > 0.5


def test_noise_gets_no_call(model, new_cohort):
    omic = by_gene(model, new_cohort).omics["methylation"]
    noise = replace(omic, values=np.random.default_rng(0).random(omic.values.shape, np.float32))
    table = model.predict(replace(new_cohort, omics={"methylation": noise})).table
    assert table["reason"].str.startswith("unrecognisable").all()


def test_the_training_patients_are_not_scored(model, cohort, new_cohort):
    seen, unseen = (by_gene(model, patients) for patients in (cohort, new_cohort))
    assert "that trained the model" in score_predictions(model, model.predict(seen), seen).headline[0]
    assert score_predictions(model, model.predict(seen), seen).tables["metrics"].frame.empty
    assert len(score_predictions(model, model.predict(unseen), unseen).tables["metrics"].frame)
