"""The baselines that read no omic: the commonest subtype, and the clinical variables alone."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from deepautoglioma.cohort import Cohort
from deepautoglioma.evaluation.records import PROBABILITY_PREFIX, one_per_patient, truth_of
from deepautoglioma.evaluation.variants import CLINICAL, MAJORITY, OWN_CLINICAL, clinical_features
from deepautoglioma.io.clinical.covariates import typed_covariates
from deepautoglioma.model import Model
from deepautoglioma.names import column_key
from deepautoglioma.stats.cox_models import held_out_risk, standardised_design


def without_omics(
    fitted: Model, cohort: Cohort, covariates: Sequence[str], train: np.ndarray, test: np.ndarray
) -> Iterator[pd.DataFrame]:
    """Each baseline's records of one test set.

    The clinical model learns from and scores only patients with every covariate: filling in the gaps
    would weaken it, and so flatter the omics.

    Parameters
    ----------
    fitted : Model
        The fold's model, for its task and threshold.
    cohort : Cohort
    covariates : sequence of str
        Clinical columns; with none there is no clinical model. The fitted model's own
        clinical features get one too.
    train, test : arrays of int
        Rows of the cohort whose outcome is known.
    """
    known, new = one_per_patient(truth_of(cohort, train)), one_per_patient(truth_of(cohort, test))
    if fitted.task == "classification":
        shares = known["truth"].astype(str).value_counts(normalize=True).sort_index()
        yield _calls(new, pd.DataFrame([shares] * len(new), new.index), 0.0).assign(model=MAJORITY)
    features = clinical_features(fitted)
    same = set(map(column_key, features)) == set(map(column_key, covariates))
    for name, columns in ((CLINICAL, covariates), (OWN_CLINICAL, [] if same else features)):
        if columns:
            clinical = typed_covariates(cohort.clinical, columns, "The clinical table").dropna()
            yield from (
                records.assign(model=name) for records in _clinical_model(fitted, clinical, known, new)
            )


def _clinical_model(
    fitted: Model, clinical: pd.DataFrame, known: pd.DataFrame, new: pd.DataFrame
) -> Iterator[pd.DataFrame]:
    """The new patients' records; nothing if too few patients have every variable."""
    known, new = (rows[rows["sample"].isin(clinical.index)] for rows in (known, new))
    if known.empty or new.empty:
        return
    variables = clinical.loc[known["sample"]], clinical.loc[new["sample"]]
    if fitted.task == "classification":
        probabilities = _logistic_regression(*variables, known["truth"].astype(str)).set_axis(new.index)
        yield _calls(new, probabilities, fitted.get("classify").threshold)
    elif known["event"].any():
        risk = held_out_risk(variables[0], known["time"], known["event"], variables[1])
        yield new.assign(risk=risk, called=False)


def _logistic_regression(train: pd.DataFrame, test: pd.DataFrame, labels: pd.Series) -> pd.DataFrame:
    """Test patients × classes: the probabilities of a multinomial model with a light ridge penalty."""
    from sklearn.linear_model import LogisticRegression

    if labels.nunique() == 1:
        return pd.DataFrame(np.ones((len(test), 1)), columns=labels.unique())
    known, new = standardised_design(train, test)
    regression = LogisticRegression(max_iter=1000).fit(known, labels)
    return pd.DataFrame(regression.predict_proba(new), columns=regression.classes_)


def _calls(records: pd.DataFrame, probabilities: pd.DataFrame, threshold: float) -> pd.DataFrame:
    highest = probabilities.max(axis=1)
    calls = records.assign(
        subtype=probabilities.idxmax(axis=1), probability=highest, called=highest >= threshold
    )
    return calls.join(probabilities.add_prefix(PROBABILITY_PREFIX))
