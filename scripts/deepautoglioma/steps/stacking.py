"""Stacking: several classifiers' scores are added, in the shares that best predict held-out samples."""

from itertools import chain

import numpy as np

from deepautoglioma.networks.layers import Weights
from deepautoglioma.stats.calibration import fit_stacking_factors
from deepautoglioma.stats.disclosure import past_one_patient
from deepautoglioma.stats.discriminant import averaged_discriminant
from deepautoglioma.stats.ridge import sparse_logistic_regression, tuned_logistic_regression
from deepautoglioma.steps.training_data import Fit, TrainingData

MEMBERS = {"discriminant": 0.6, "ridge": 0.3, "signature": 0.1, "network": 0.0}
"""Each member's share where held-out samples cannot tell them apart. A network must earn its own."""
OUTPUT_WEIGHTS = ("linear", "linear_bias", "features", "scores", "scores_bias")
"""The weights that a member's scores are proportional to."""


def fit_stack(data: TrainingData, network: Fit | None = None) -> Fit:
    """Fit the linear members, and stack them.

    A discriminant on the latent features needs the fewest patients. Logistic regression does better where
    classes overlap or differ in spread, and it reads the selected features, since the latent ones can lose
    what marks a small class. It is fitted on all of them (ridge), and on the leading few (signature).

    Parameters
    ----------
    data : TrainingData
    network : Fit, optional
        A trained network, as one more member.

    Returns
    -------
    Fit
        Beside the members' summed weights is "shares": how much of the scores' spread is each member's.
    """
    discriminant = averaged_discriminant(data.copies[0], data.labels, data.weights, data.held_out)
    regressions = data.memo.get("regressions", lambda: _logistic_regressions(data))
    members = [data.linear_fit(*discriminant), *regressions, *([network] if network else [])]
    evidence = np.array([scores for _, scores in members]) - data.prior
    expected = np.array(list(MEMBERS.values()))[: len(members)]
    factors = fit_stacking_factors(evidence[:, 0], data.labels, data.weights, data.prior, expected)

    stack: Weights = {"linear_bias": ((1 - factors.sum()) * data.prior[None]).astype(np.float32)}
    for (weights, _), factor in zip(members, factors.tolist(), strict=True):
        for name, value in weights.items():
            stack[name] = stack.get(name, 0) + factor * value if name in OUTPUT_WEIGHTS else value
    spread = factors * evidence[:, 0].std(2).mean(1)
    stack["shares"] = (spread / (spread.sum() + 1e-12)).round(2)
    return stack, data.prior + np.tensordot(factors, evidence, 1)


def _logistic_regressions(data: TrainingData) -> list[Fit]:
    unmasked = next(data.features)
    omic_weight = data.omic_weights[data.omic_of_feature]
    training = (unmasked * omic_weight, data.labels, data.weights, data.held_out)
    ridge = tuned_logistic_regression(*training)
    models = [
        (past_one_patient(coef * omic_weight[:, None], data.weights.sum()), intercept)
        for coef, intercept in (ridge, sparse_logistic_regression(*training, ridge[0]))
    ]
    scores = np.array(
        [[data.held_out_scores(x, *model) for model in models] for x in chain([unmasked], data.features)]
    )
    return [
        ({"features": coef[:1], "linear_bias": intercept[:1]}, scores[:, number])
        for number, (coef, intercept) in enumerate(models)
    ]
