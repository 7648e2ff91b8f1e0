import numpy as np
import pytest
from deepautoglioma.errors import InputError
from deepautoglioma.evaluation import grid


def test_values_are_typed_and_combined(models):
    found = grid.candidates(" encode.latent = 4, 8,4;\nprepare.max-missing=0.1; ", models["classification"])
    assert found == [{"encode.latent": latent, "prepare.max_missing": 0.1} for latent in (4, 8)]
    assert grid.candidates("", models["classification"]) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("encode.latent", "with its values"),
        ("encode.latent=4; encode.latent=8", "each setting once"),
        ("cluster.k=2,3", "no such setting.*encode.latent"),
        ("encode.latent=many", "encode.latent.*whole number"),
        (
            "encode.latent=2,3,4,5,6; encode.budget=20,30,40,50,60; prepare.max_missing=.1,.2,.3,.4,.5",
            "125 combinations",
        ),
    ],
)
def test_a_bad_grid_is_refused(text, message, models):
    with pytest.raises(InputError, match=message):
        grid.candidates(text, models["classification"])


def test_the_search_passes_over_settings_that_fail_or_score_worse(fit, cohort):
    model = fit("classification", cohort, classify={"method": "svm"})
    tried = [{"prepare.min_expression": 99.0}, {"classify.top_features": 1}, {"classify.top_features": 50}]
    assert grid.search(model, tried, cohort, np.arange(len(cohort)), (1, 1)) == tried[2]
