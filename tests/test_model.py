from dataclasses import replace

import numpy as np
import pytest
from deepautoglioma import Classify, Cluster, Differential, Encode, InputError, Model, Prepare, Risk, Survival
from deepautoglioma.presets import PROTOCOLS, SETTINGS
from deepautoglioma.simulate import simulate
from deepautoglioma.steps.chain import STEPS
from sklearn.base import clone


@pytest.mark.parametrize("step", STEPS.values())
def test_scikit_learn_can_clone_every_step(step):
    assert clone(step()).get_params() == step().get_params()


@pytest.mark.parametrize("method", ["svm", "ridge", "forest"])
def test_simple_classifiers_learn_the_subtypes(cohort, simulation, method):
    unseen = simulation.new_patients(60).cohort
    table = Model([Prepare(), Classify(method=method)]).fit(cohort).predict(unseen).table
    assert (table["subtype"].to_numpy() == unseen.samples["label"]).mean() > 0.85


@pytest.mark.parametrize("method", ["svm", "ridge", pytest.param("cnn", marks=pytest.mark.slow)])
def test_noise_with_many_features_gives_no_confident_calls(method):
    noise = simulate(120, 4000, 4000, signal=0, seed=2)
    encode = [Encode(budget=200)] if method == "cnn" else []
    classify = Classify() if method == "cnn" else Classify(method=method, budget=200)
    model = Model([Prepare(), Differential(), *encode, classify]).fit(noise.cohort)
    assert model.predict(noise.new_patients(100).cohort).table["probability"].mean() < 0.55


def test_the_svm_can_be_limited_to_one_omic_and_to_given_features(cohort):
    names = cohort.omics["expression"].features[::2]
    step = Classify(method="svm", omics="expression", limit_to=names, top_features=10)
    fitted = Model([Prepare(), step]).fit(cohort).get("classify")
    assert list(fitted.panel_.columns) == ["expression"]
    assert (fitted.panel_.columns["expression"] % 2 == 0).all()
    assert fitted.weights_["linear"][0].any(1).sum() == 10


def test_transform_reads_no_outcome(cohort):
    steps = [
        Prepare(),
        Differential(),
        Encode(method="pca"),
        Survival(),
        Cluster(),
        Risk(),
        Classify(method="svm"),
    ]
    model = Model(steps).fit(cohort)
    blind = replace(cohort, samples=cohort.samples[["patient"]])
    assert model.predict(blind).table.equals(model.predict(cohort).table)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([Prepare(), Classify()], "Run encode first"),
        ([Prepare(), Encode(), Differential()], "already been through encode"),
        ([Prepare(), Survival(), Survival()], "already been through survival"),
    ],
)
def test_a_wrong_order_is_refused_before_any_fitting(steps, message):
    with pytest.raises(InputError, match=message):
        Model(steps).fit(None)


def test_variants_fit_their_shared_steps_once(cohort):
    model, cache = Model([Prepare(), Differential(), Classify(method="svm")]), {}
    first = model.recipe().fit(cohort, cache=cache)
    second = model.edit("classify", method="ridge").fit(cohort, cache=cache)
    other_rows = model.recipe().fit(cohort, np.arange(100), cache=cache)
    assert first.get("differential") is second.get("differential")
    assert first.get("classify") is not second.get("classify")
    assert first.steps[0] is not other_rows.steps[0]


def test_a_step_cannot_be_added_with_another_cohort(cohort):
    with pytest.raises(InputError, match="same run of prepare"):
        Model([Prepare()]).fit(cohort).extend(Differential(), simulate(genes=200).cohort)


def test_presets_fill_in_what_is_not_given():
    assert set(SETTINGS) == set(PROTOCOLS)
    model = Model.start("paper-gbm")
    model.steps.append(model.step_from_preset("classify", hidden=7, epochs=None))
    cnn, ann = model.get("classify"), model.edit("classify", method="ann").get("classify")
    assert (cnn.epochs, cnn.convolutions, cnn.hidden) == (2000, 8, 7)
    assert (ann.epochs, ann.activation, ann.dropout, ann.hidden) == (50, "linear", 0, 7)


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["paper-lgg", "paper-prognosis"])
def test_the_papers_architectures_learn(preset, cohort):
    model = Model.start(preset)
    short = {"encode": {"epochs": 10, "latent": 20}}
    if preset == "paper-lgg":
        short["classify"] = {"epochs": 100, "convolutions": 3}
    roles = (
        "prepare differential encode classify"
        if preset == "paper-lgg"
        else "prepare encode survival cluster classify"
    )
    for role in roles.split():
        state = model.extend(model.step_from_preset(role, **short.get(role, {})), cohort)
    truth = cohort.samples["label"].iloc[state.rows] if preset == "paper-lgg" else state.subtypes
    assert (np.array(model.classes)[state.probabilities.argmax(1)] == truth).mean() > 0.6
