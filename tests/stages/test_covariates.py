import numpy as np
import pandas as pd
import pytest
from deepautoglioma import InputError
from deepautoglioma.cli.runner import run_stage
from deepautoglioma.stats.cox import fit_cox
from deepautoglioma.store.cohort_file import save_cohort
from deepautoglioma.store.result_file import read_result
from lifelines.utils import concordance_index
from numpy.testing import assert_allclose

SIZE = 300


@pytest.fixture
def patients():
    """Survival depends on age, a mutation and `hidden`, which only the omics could know."""
    random = np.random.default_rng(0)
    age, hidden = random.normal(50, 12, SIZE).round(), random.normal(size=SIZE)
    wild = random.random(SIZE) < 0.4
    death, lost = (
        random.exponential(900 / np.exp(0.03 * (age - 50) + wild + hidden)),
        random.exponential(1500, SIZE),
    )
    return pd.DataFrame(
        {
            "sample": [f"P{at:03d}" for at in range(SIZE)],
            "days": np.minimum(death, lost).round(),
            "dead": (death < lost).astype(int),
            "age": age,
            "idh": np.where(wild, "wild", "mutant"),
            "subtype": np.where(hidden > 0, "S2", "S1"),
            "risk": hidden,
            "called": "yes",
        }
    )


def in_folds(patients):
    """Every fold's risk is on a scale of its own."""
    return pd.concat(
        patients.assign(
            repeat=1,
            fold=fold + 1,
            role=np.where(patients.index % 5 == fold, "test", "train"),
            risk=patients.risk * (1 + fold) + 10 * fold,
            pooled_subtype=patients.subtype,
        )[["repeat", "fold", "sample", "role", "subtype", "risk", "pooled_subtype"]]
        for fold in range(5)
    )


@pytest.fixture
def covariates(tmp_path, monkeypatch):
    monkeypatch.setattr("deepautoglioma.biology.held_out.EXTERNAL_REPEATS", 1)

    def run(patients, calls=None, **options):
        calls = patients.filter(["sample", "subtype", "called", "risk"]) if calls is None else calls
        calls.to_csv(tmp_path / "calls.tsv", sep="\t", index=False)
        clinical = patients.drop(columns=["subtype", "risk", "called"], errors="ignore")
        clinical.to_csv(tmp_path / "clinical.tsv", sep="\t", index=False)
        given = {"predictions": tmp_path / "calls.tsv", "clinical": tmp_path / "clinical.tsv"}
        given |= {"time": "days", "event": "dead", "covariates": "age,idh"} | options
        run_stage("covariates", given, out := tmp_path / "out")
        assert (out / "covariates.png").exists()
        names = ("covariates", "cox", "models", "strata")
        tables = {name: pd.read_csv(out / f"{name}.tsv", sep="\t", index_col=0) for name in names}
        result = read_result(out / "result.zip")[0]
        return tables, " ".join(result.headline), " ".join(result.summary)

    return run


def cox(coded):
    """The NumPy fit, which is held to R's and which this stage does not use."""
    return fit_cox(coded.drop(columns=["days", "dead"]), coded.days, coded.dead)


def test_out_of_fold_scores_are_right_and_the_gain_is_found(covariates, patients):
    tables, headline, _ = covariates(patients, in_folds(patients))
    coded, scores = patients[["days", "dead", "age", "risk"]].assign(wild=patients.idh == "wild"), []
    for fold in range(5):
        train, test = coded[coded.index % 5 != fold], coded[coded.index % 5 == fold]
        risk = test[["age", "risk", "wild"]].astype(float) @ cox(train).coef
        scores.append(concordance_index(test.days, -risk, test.dead))
    assert tables["models"].c_index["clinical + risk"] == pytest.approx(np.mean(scores), abs=1e-3)
    assert (tables["models"].gain_low[["clinical + risk", "clinical + subtype"]] > 0).all()
    assert headline.count(": a gain") == 2
    assert "repeat" not in headline
    assert (tables["strata"].low > 0.55).all()

    per_sd = np.exp(cox(coded).coef[1] * patients.risk.std())
    assert tables["cox"].query("variable == 'risk'").hazard_ratio.item() == pytest.approx(per_sd, rel=0.03)


def test_an_external_cohorts_hazard_ratios_are_right(covariates, patients):
    tables, headline, summary = covariates(patients)
    coded = pd.get_dummies(patients[["days", "dead", "age", "idh", "subtype"]], drop_first=True)
    fit = cox(coded.assign(age=coded.age / 10))
    expected = np.exp(fit.coef[:, None] + np.outer(np.sqrt(np.diag(fit.covariance)), [0, -1.96, 1.96]))
    found = tables["cox"].loc["clinical + subtype"].query("note != 'reference'")
    assert_allclose(found[["hazard_ratio", "low", "high"]], expected, rtol=1e-4)
    assert "300 new patients" in summary
    assert ": a gain" in headline


def test_a_covariate_that_records_the_outcome_gets_a_message(covariates, patients):
    tables, headline, summary = covariates(
        patients.assign(months=patients.days / 30), covariates="age,months"
    )
    assert "could not be fitted" in headline + summary
    assert tables["cox"].query("variable == 'months'").hazard_ratio.isna().all()


def test_a_score_that_only_fits_its_training_patients_gains_nothing(covariates, patients):
    folds = in_folds(patients)
    noise = np.random.default_rng(1).normal(size=len(folds))
    folds["risk"] = np.where(folds.role == "train", -np.log1p(patients.days[folds.index]), 0) + noise
    folds["subtype"] = folds["pooled_subtype"] = np.where(folds.risk > folds.risk.median(), "S2", "S1")
    tables, headline, _ = covariates(patients, folds)
    assert tables["models"].low["risk"] < 0.5 < tables["models"].high["risk"]
    assert ": a gain" not in headline


def test_subtypes_that_repeat_a_covariate_are_exposed(covariates, patients):
    tables, headline, summary = covariates(
        patients.assign(subtype=patients.idh.map({"mutant": "S1", "wild": "S2"}))
    )
    assert "merely repeat 'idh'" in headline
    assert "subtype holds no information beyond" in summary
    assert tables["models"].gain["clinical + subtype"] == pytest.approx(0, abs=1e-3)


def test_patients_count_once_and_unknown_values_are_accounted_for(covariates, patients):
    patients["person"] = [f"person {max(at, 9)}" for at in range(SIZE)]
    patients.loc[20:29, "age"], patients.loc[30, "days"], patients.loc[31, "called"] = np.nan, -5, "no"
    calls = patients[["sample", "subtype", "called", "risk"]].assign(sample=patients["sample"].str.lower())
    tables, _, summary = covariates(patients[:-2], calls, patient="person")
    assert list(tables["covariates"].patients) == [279, 289]
    for words in ("the 278 of these", "clinical row: 2 samples", "not called: 1 sample"):
        assert words in summary


def test_a_classifier_without_a_risk_and_names_that_clash(covariates, patients):
    patients = patients.drop(columns="risk").assign(fold=patients.idh, time=patients.age)
    tables, _, _ = covariates(patients, covariates="fold,time")
    assert list(tables["models"].index) == [
        "fold alone",
        "time alone",
        "clinical",
        "subtype",
        "clinical + subtype",
    ]


@pytest.mark.parametrize(
    ("rows", "options", "reason", "tested"),
    [
        (SIZE, {"covariates": None}, "No clinical covariates were named", 0),
        (SIZE, {"time": None, "event": None}, "no survival times", 2),
        (4, {}, "too few", 2),
    ],
)
def test_with_little_to_go_on_it_says_why(covariates, patients, rows, options, reason, tested):
    tables, _, summary = covariates(patients[:rows], **options)
    assert reason in summary
    assert len(tables["covariates"]) == tested
    assert tables["cox"].empty and tables["models"].empty


def test_skipped_evaluation(covariates, patients):
    assert "evaluation was skipped" in covariates(patients, in_folds(patients)[:0])[2]


def test_a_tiny_cohort_with_one_subtype_and_a_constant_covariate(covariates, patients):
    _, _, summary = covariates(patients[:12].assign(subtype="S1", idh="wild"), covariates="idh")
    assert "subtype holds no information beyond" in summary
    assert "unsteady" in summary


def test_bad_input(covariates, patients, tmp_path):
    (tmp_path / "cohort.h5mu").touch()
    with pytest.raises(InputError, match="cohort that trained it"):
        covariates(patients, clinical=None, cohort=tmp_path / "cohort.h5mu", time=None, event=None)
    with pytest.raises(InputError, match=r"neither the calls in each fold"):
        covariates(patients, patients[["sample", "subtype", "risk"]])
    with pytest.raises(InputError, match=r"no patient in common.*'QP000'.*'P000'"):
        covariates(patients, in_folds(patients.assign(sample="Q" + patients["sample"])))
    with pytest.raises(InputError, match=r"clinical\.tsv: there is no column 'stage'"):
        covariates(patients, covariates="stage")
    with pytest.raises(InputError, match="exactly one"):
        covariates(patients, clinical=None)


def test_samples_that_were_not_recognised_are_left_out(covariates, patients):
    calls = patients[["sample", "subtype", "called", "risk"]].copy()
    calls.loc[:49, ["subtype", "called", "risk"]] = None, "no", None
    tables, _, summary = covariates(patients, calls)
    assert "did not recognise them: 50 samples" in summary
    assert "not called" not in summary
    assert set(tables["covariates"].patients) == set(tables["models"].patients) == {250}
    assert tables["cox"].query("variable == 'risk'").patients.item() == 250
    expected = concordance_index(patients.days[50:], -patients.risk[50:], patients.dead[50:])
    assert tables["models"].c_index["risk"] == pytest.approx(expected, abs=1e-5)


def test_with_no_sample_recognised_it_says_so(covariates, patients):
    tables, headline, _ = covariates(patients.assign(subtype=None, risk=None, called="no"))
    assert "recognised none of them" in headline
    assert all(table.empty for table in tables.values())


def test_samples_that_the_scores_do_not_count_are_left_out(covariates, patients):
    calls = patients[["sample", "subtype", "called", "risk"]].assign(counted=["yes", "no"] * (SIZE // 2))
    tables, _, summary = covariates(patients, calls, time=None, event=None)
    assert set(tables["covariates"].patients) == {150}
    assert "not counted: 150 samples" in summary


def test_a_choice_of_patients_is_refused_beside_a_cohort(covariates, patients, cohort, tmp_path):
    save_cohort(cohort, tmp_path / "cohort.h5mu")
    source = {"cohort": tmp_path / "cohort.h5mu", "clinical": None, "time": None, "event": None}
    with pytest.raises(InputError, match="--keep is for a clinical table"):
        covariates(patients, in_folds(patients), **source, keep="grade=G2")
