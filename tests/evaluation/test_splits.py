import numpy as np
import pandas as pd
import pytest
from deepautoglioma.evaluation.splits import make_splits, strata_of

PATIENTS = pd.Series([f"p{number:03}" for number in range(100)])
STRATA = pd.Series(["a"] * 50 + ["b"] * 30 + ["c"] * 20)


def patients_tested(splits, patients=PATIENTS):
    return [set(patients.iloc[split.test].str.upper()) for split in splits]


def test_every_repeat_tests_each_patient_once_in_stratified_folds():
    splits = make_splits(PATIENTS, STRATA, "cv", 10, 2, seed=1)
    for repeat in (splits[:10], splits[10:]):
        assert sorted(np.concatenate([split.test for split in repeat])) == list(range(100))
    for split in splits:
        assert STRATA[split.test].value_counts().to_dict() == {"a": 5, "b": 3, "c": 2}
        assert sorted([*split.train, *split.test]) == list(range(100))
    assert patients_tested(splits[:10]) != patients_tested(splits[10:])


def test_folds_depend_on_the_seed_but_not_on_row_order_or_case():
    order = np.random.default_rng(0).permutation(100)
    plain = patients_tested(make_splits(PATIENTS, STRATA, "cv", 5, 1, seed=1))
    moved = PATIENTS[order].str.upper()
    assert patients_tested(make_splits(moved, STRATA[order], "cv", 5, 1, seed=1), moved) == plain
    assert patients_tested(make_splits(PATIENTS, STRATA, "cv", 5, 1, seed=2)) != plain


@pytest.mark.parametrize("protocol", ["cv", "holdout", "splits"])
def test_a_patient_is_never_on_both_sides(protocol):
    patients = pd.concat([PATIENTS, PATIENTS[:30], PATIENTS[30:60], pd.Series(["extra"])], ignore_index=True)
    strata = pd.concat([STRATA, STRATA[:30], pd.Series([None] * 31)], ignore_index=True)
    for split in make_splits(patients, strata, protocol, 4, 1, seed=0):
        assert not set(patients[split.train]) & set(patients[split.test])
        assert strata[split.test].notna().all()
        assert 160 in split.train


def test_the_holdout_set_is_in_no_fold():
    *folds, holdout = make_splits(PATIENTS, STRATA, "holdout", 5, 1, seed=0)
    assert holdout.name == "holdout"
    assert STRATA[holdout.test].value_counts().to_dict() == {"a": 15, "b": 9, "c": 6}
    for fold in folds:
        assert sorted([*fold.train, *fold.test]) == list(holdout.train)


def test_repeated_splits_are_sixty_forty_and_differ():
    splits = make_splits(PATIENTS, STRATA, "splits", 10, 1, seed=0)
    assert [(len(split.train), len(split.test)) for split in splits] == [(60, 40)] * 10
    assert len({tuple(split.test) for split in splits}) == 10


def test_only_paired_patients_with_a_usable_time_are_scored():
    samples = pd.DataFrame({"time": [0, -1, np.nan, 5, 5], "event": [1, 1, np.nan, 0, 0]})
    strata = strata_of(samples, np.array([True, True, True, True, False]), "prognosis")
    assert strata.notna().tolist() == [True, False, False, True, False]


@pytest.mark.parametrize("protocol", ["cv", "holdout", "splits"])
def test_patients_who_lack_an_omic_are_held_out_too_and_move_nobody(protocol):
    # Twenty more patients with two samples each, and a further sample of ten complete patients.
    more = pd.Series([f"q{number}" for number in range(20)] * 2)
    patients = pd.concat([PATIENTS, more, PATIENTS[:10]], ignore_index=True)
    strata, others = STRATA.reindex(patients.index), pd.Series([None] * 100 + ["a"] * 50)
    splits = make_splits(patients, strata, protocol, 4, 1, 0, others)
    assert patients_tested(splits) == patients_tested(make_splits(PATIENTS, STRATA, protocol, 4, 1, 0))
    for split in splits:
        held_out = patients[split.subset]
        assert set(held_out.value_counts()) == {2}
        assert set(held_out) <= set(more) - set(patients[split.train])
    if protocol != "splits":
        assert sorted(np.concatenate([split.subset for split in splits])) == list(range(100, 140))
