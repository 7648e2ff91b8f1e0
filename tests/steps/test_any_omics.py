from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import Classify, Encode, InputError, Model, Prepare, Risk, load_model, save_model
from deepautoglioma.cohort import core_omics
from deepautoglioma.commands import STAGES
from deepautoglioma.omic_kinds import kind_of
from deepautoglioma.simulate import simulate
from deepautoglioma.steps.digests import seen
from deepautoglioma.steps.encoders import ENCODERS

MORE = ("copy-number", "mutations", "mirna", "protein", "noise")


def linear_chain(**settings):
    return Model([Prepare(**settings), Encode(method="pca"), Classify(method="discriminant")])


def only(cohort, *names):
    return replace(cohort, omics={name: cohort.omics[name] for name in names})


def accuracy(model, cohort):
    return (model.predict(cohort).for_scoring().table["subtype"] == cohort.samples["label"].to_numpy()).mean()


@pytest.fixture(scope="module")
def simulation():
    return simulate(240, seed=5, more_omics=MORE)


@pytest.fixture(scope="module")
def new(simulation):
    return simulation.new_patients(200).cohort


@pytest.fixture(scope="module")
def model(simulation):
    return linear_chain().fit(simulation.cohort)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("CNV", "copy-number"),
        ("copy_number", "copy-number"),
        ("miRNA expression", "mirna"),
        ("lipids", "other"),
    ],
)
def test_a_name_gives_the_kind(name, kind):
    assert kind_of(name).name == kind


def test_an_omic_that_many_lack_is_not_core():
    has = {"mirna": 60, "expression": 100, "mutations": 95, "methylation": 80}
    present = {name: np.arange(100) < count for name, count in has.items()}
    assert core_omics(present, pd.DataFrame(index=range(100))) == ["expression", "methylation", "mutations"]


def test_noise_gets_next_to_no_weight(model, simulation):
    risk = Model([Prepare(), Encode(method="pca"), Risk()])
    unlabelled = replace(simulation.cohort, samples=simulation.cohort.samples.drop(columns="label"))
    for fitted in (model, risk.fit(unlabelled)):
        weights = dict(fitted.get("encode").omic_weights_)
        assert weights.pop("noise") < 0.2 and max(weights.values()) == 1


def test_the_only_omic_that_tells_a_small_class_keeps_its_weight(simulation):
    cohort = only(simulation.cohort, "expression", "noise")
    small = (np.arange(len(cohort)) % 10 == 0) & cohort.omics["noise"].present
    values = cohort.omics["noise"].values.copy()
    values[cohort.omics["noise"].rows[small], :40] += 3
    cohort = replace(
        cohort,
        samples=cohort.samples.assign(label=cohort.samples["label"].astype(str).mask(small, "small")),
        omics=cohort.omics | {"noise": replace(cohort.omics["noise"], values=values)},
    )
    assert linear_chain().fit(cohort).get("encode").omic_weights_["noise"] > 0.9


@pytest.mark.parametrize("omic", ["expression", "methylation", "copy-number", "mirna", "protein"])
def test_any_omic_alone_gives_the_subtype(model, new, omic):
    assert accuracy(model, only(new, omic)) > 0.85


def test_noise_alone_gets_no_call(model, new):
    assert (model.predict(only(new, "noise")).table["called"] == "no").all()


def test_more_checks_do_not_decline_real_tumours(model, new):
    assert (model.predict(new).table["called"] == "yes").mean() > 0.88


def test_a_quiet_genome_is_called_only_beside_another_omic(model, new):
    copy_number = new.omics["copy-number"]
    flat = replace(
        new, omics=new.omics | {"copy-number": replace(copy_number, values=0 * copy_number.values)}
    )
    assert model.predict(only(flat, "copy-number")).table["reason"].str.contains("next to no changes").all()
    assert (model.predict(flat).table["called"] == "yes").mean() > 0.8


def test_a_model_trains_when_no_patient_has_every_omic(simulation, new):
    cohort = only(simulation.cohort, "copy-number", "mirna", "protein")
    omics = {
        name: replace(omic, rows=np.where(np.arange(len(cohort)) % 3 == place, -1, omic.rows))
        for place, (name, omic) in enumerate(cohort.omics.items())
    }
    assert accuracy(linear_chain().fit(replace(cohort, omics=omics)), only(new, *omics)) > 0.9


def test_a_model_trains_when_one_class_lacks_an_omic(simulation, new):
    cohort = only(simulation.cohort, "copy-number", "mirna")
    lacking = (cohort.samples["label"] == cohort.samples["label"].iloc[0]).to_numpy()
    mirna = replace(cohort.omics["mirna"], rows=np.where(lacking, -1, cohort.omics["mirna"].rows))
    cohort = replace(cohort, omics=cohort.omics | {"mirna": mirna})
    assert cohort.scored_omics == ["copy-number"]
    assert accuracy(linear_chain().fit(cohort), only(new, "copy-number")) > 0.85


def test_a_saved_model_gives_the_same_calls_one_sample_at_a_time(model, new, tmp_path):
    save_model(model, tmp_path / "model.zip")
    some = only(new, "mutations", "protein")
    alone = load_model(tmp_path / "model.zip").predict(some, np.array([7])).for_scoring()
    together = model.predict(some).for_scoring()
    np.testing.assert_allclose(alone.probabilities.iloc[0], together.probabilities.iloc[7], atol=1e-4)
    assert "only mutations and protein were used" in alone.table["note"][0]


def test_a_rare_mutation_is_not_stored(simulation):
    mutations = simulation.cohort.omics["mutations"]
    values = mutations.values.copy()
    values[:, 0] = np.arange(len(values)) == 3
    cohort = replace(simulation.cohort, omics={"mutations": replace(mutations, values=values)})
    prepare = Model([Prepare()]).fit(cohort).get("prepare")
    assert prepare.dropped("mutations")[mutations.features[0]] == "altered in too few patients"
    assert prepare.omics_["mutations"]["mean"][0] == 0


def test_training_patients_are_known_by_protein_but_not_by_mutations(model, simulation):
    protein, mutations = (only(simulation.cohort, name) for name in ("protein", "mutations"))
    assert seen(model.steps, model.apply(protein))[protein.omics["protein"].present].all()
    assert seen(model.steps, model.apply(mutations)) is None


def test_a_model_reads_the_omics_that_it_is_told_to(simulation):
    fitted = linear_chain(omics="protein, mirna").fit(simulation.cohort)
    assert list(fitted.get("encode").omic_weights_) == ["mirna", "protein"]
    with pytest.raises(InputError, match="no lipids data"):
        linear_chain(omics="lipids").fit(simulation.cohort)


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings", [{"method": "pca"}, {"architecture": "denoising"}, {"architecture": "concatenated"}]
)
def test_gradients_hold_with_many_omics_and_some_absent(simulation, new, settings):
    fitted = Model([Prepare(), Encode(latent=8, **settings)]).fit(simulation.cohort)
    encode = fitted.get("encode")
    given = only(new, "mirna", "protein") if settings != {"architecture": "concatenated"} else new
    blocks = {
        name: 0.1 * block for name, block in encode.panel_.read(fitted.apply(given, np.arange(5))).items()
    }
    gradient = encode.backpropagate(blocks, np.ones((5, 8), np.float32))["protein"]
    moved = blocks | {"protein": blocks["protein"] + 0.01 * np.sign(gradient)}
    change = (encode.encode(moved) - encode.encode(blocks)).sum(1)
    np.testing.assert_allclose(change, 0.01 * np.abs(gradient).sum(1), rtol=0.1)


def test_the_command_offers_every_encoder():
    choices = {option.name: option.choices for option in STAGES["encode"].options}
    assert {*choices["method"], *choices["architecture"]} == {*ENCODERS, "autoencoder"}
