from dataclasses import replace

import numpy as np
import pytest
from deepautoglioma import InputError, Model, Prepare
from deepautoglioma.explain import explain, markers
from deepautoglioma.stats.survival import c_index
from deepautoglioma.steps.classify import Classify

pytestmark = pytest.mark.slow


def accuracy(model, cohort):
    return (model.predict(cohort).table["subtype"].to_numpy() == cohort.samples["label"]).mean()


def only(cohort, omic):
    return replace(cohort, omics={omic: cohort.omics[omic]})


def keep_share(share):
    return lambda values: np.where(np.random.default_rng(0).random(values.shape[1]) < share, values, np.nan)


def test_unseen_patients_are_called_with_either_omic_or_half_the_features(classifier, unseen, changed):
    views = [
        unseen,
        only(unseen, "expression"),
        only(unseen, "methylation"),
        changed(unseen, keep_share(0.5)),
    ]
    assert min(accuracy(classifier, view) for view in views) > 0.9
    assert (classifier.predict(unseen).table["called"] == "yes").mean() > 0.9


def test_confidence_falls_with_what_is_missing(classifier, simulation, changed):
    """On a small panel: in the large one, even a few of the genes settle every call."""
    classifier, unseen = classifier.recipe().fit(simulation.cohort), simulation.new_patients(150).cohort
    views = [unseen, changed(only(unseen, "expression"), keep_share(0.15))]
    whole, little = (classifier.predict(view).table["probability"].mean() for view in views)
    assert little < whole - 0.02


@pytest.mark.parametrize("model", ["classifier", "prognosis"])
def test_a_result_depends_on_that_sample_alone(model, unseen, request):
    model = request.getfixturevalue(model)
    batch = model.predict(unseen)
    alone = model.predict(unseen, np.array([7]))
    np.testing.assert_allclose(alone.probabilities, batch.probabilities.iloc[[7]], atol=1e-5)
    assert alone.table["reason"][0] == batch.table["reason"][7]


def test_feature_order_spelling_and_expression_scale_do_not_matter(classifier, unseen):
    omic = unseen.omics["expression"]
    other = replace(omic, values=omic.values[:, ::-1] * 2 - 30, features=omic.features[::-1].str.lower())
    again = classifier.predict(replace(unseen, omics=unseen.omics | {"expression": other}))
    np.testing.assert_allclose(again.probabilities, classifier.predict(unseen).probabilities, atol=1e-3)


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda values: values[:, np.random.default_rng(0).permutation(values.shape[1])], "unrecognisable"),
        (lambda values: np.random.default_rng(0).random(values.shape), "unrecognisable"),
        (lambda values: values - np.nanmean(values, axis=0), "z-scores"),
        (np.ones_like, "unrecognisable"),
        (keep_share(0.02), "too few features"),
    ],
)
@pytest.mark.parametrize("model", ["classifier", "prognosis"])
def test_nonsense_gets_no_call(model, damage, reason, unseen, changed, request):
    table = request.getfixturevalue(model).predict(changed(unseen, damage)).table
    assert (table["called"] == "no").all()
    assert table["reason"].str.contains(reason).mean() > 0.9


def test_another_tissue_is_declined_and_another_platform_is_noted(classifier, large):
    assert (classifier.predict(large.new_patients(40, tissue="other").cohort).table["called"] == "no").all()
    platform = large.new_patients(40, platform="other").cohort
    table = classifier.predict(platform).table
    assert table["note"].str.contains("another platform").mean() > 0.5
    assert (table["called"] == "yes").mean() > 0.5
    assert accuracy(classifier, platform) > 0.85


@pytest.mark.parametrize("omic", ["expression", "methylation"])
def test_dropping_an_omic_shifts_no_class_or_risk_even_if_it_did_in_training(
    large, unseen, omic, classifier, prognosis
):
    """Half of the worst subtype lacks expression in training, as glioblastomas do in TCGA."""
    cohort, expression = large.cohort, large.cohort.omics["expression"]
    lacking = (cohort.samples["label"] == "Type C") & (np.arange(len(cohort)) % 2 == 0) & cohort.complete
    biased = replace(
        cohort,
        omics=cohort.omics | {"expression": replace(expression, rows=np.where(lacking, -1, expression.rows))},
    )
    model = classifier.recipe().fit(biased)
    shift = (
        model.predict(only(unseen, omic)).probabilities.mean() - model.predict(unseen).probabilities.mean()
    )
    assert shift.abs().max() < 0.03
    model = prognosis.recipe().fit(biased)
    whole, part = (model.predict(view).table["risk"] for view in (unseen, only(unseen, omic)))
    assert abs((part - whole).mean()) < 0.15 * whole.std()


def test_prognosis_orders_subtypes_by_risk_and_holds_in_unseen_patients(prognosis, unseen):
    prediction = prognosis.predict(unseen)
    table = prediction.table
    assert table.groupby("subtype")["risk"].mean().is_monotonic_increasing
    assert c_index(table["risk"], unseen.samples["time"], unseen.samples["event"]) > 0.65
    survival = prediction.survival(np.array([0, 365, 1825, 1e6]))
    assert (np.diff(survival) <= 0).all()
    assert survival[:, 0].min() > 0.9


def test_markers_differ_in_the_direction_that_they_claim(classifier, large, unseen):
    found = markers(classifier, classifier.apply(large.cohort), top=5)
    assert len(found) == 3 * 2 * 5
    for marker in found.itertuples():
        omic = unseen.omics[marker.omic]
        values = omic.values[omic.rows, omic.features.get_loc(marker.feature)]
        gap = np.nanmean(values[unseen.samples["label"] == marker.subtype]) - np.nanmean(values)
        assert (gap > 0) == (marker.direction == "high")


def test_explanations_name_only_features_that_the_sample_has(classifier, unseen):
    found = explain(classifier, classifier.apply(only(unseen, "methylation"), np.arange(3)), top=4)
    assert found["omic"].tolist() == ["methylation"] * 12
    assert found.groupby("sample")["weight"].sum().between(0, 1).all()


def test_the_wrong_omic_is_refused(cohort):
    model = Model([Prepare(omics="expression"), Classify(method="ridge")]).fit(cohort)
    with pytest.raises(InputError, match="trained on expression"):
        model.predict(only(cohort, "methylation"))
    with pytest.raises(InputError, match="Did you mean 'expression'"):
        model.predict(replace(cohort, omics={"expresion": cohort.omics["expression"]}))
