from dataclasses import replace

import pytest
from deepautoglioma.errors import InputError
from deepautoglioma.evaluation.design import Design


@pytest.mark.parametrize(
    ("task", "design", "columns", "message"),
    [
        ("classification", Design(folds=1), {}, "--folds to 2 or more"),
        ("classification", Design("holdout", folds=100), {}, "too few for 100 folds"),
        ("classification", Design(), {"label": ["rare"] * 2 + ["common"] * 118}, "'rare' is too small"),
        ("classification", Design(), {"label": "only"}, "fewer than two subtypes"),
        ("prognosis", Design(), {"event": 0.0}, "only 0 patients"),
        ("prognosis", Design(covariates=["height"]), {}, "height.*age"),
    ],
)
def test_what_cannot_be_scored_is_refused_before_fitting(task, design, columns, message, models, cohort):
    with pytest.raises(InputError, match=message):
        design.check(models[task], replace(cohort, samples=cohort.samples.assign(**columns)), "cohort")
