import json
import pickle
import zipfile

import numpy as np
import pytest
from deepautoglioma import (
    Classify,
    Cluster,
    Encode,
    InputError,
    Model,
    Pair,
    Prepare,
    Risk,
    Survival,
    load_model,
    save_model,
)
from deepautoglioma.steps.pair import promoter_links
from safetensors.numpy import load


@pytest.fixture(scope="module")
def model(simulation):
    pair = Pair(links=promoter_links(simulation.annotation, simulation.cohort), average=True)
    steps = [Prepare(), pair, Encode(method="pca"), Survival(), Cluster(), Risk(), Classify(method="svm")]
    return Model(steps, seed=5).fit(simulation.cohort)


@pytest.fixture
def saved(model, tmp_path):
    save_model(model, tmp_path / "model.zip")
    return tmp_path / "model.zip"


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["manifest.json"])
    change(manifest, members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)


def test_a_reloaded_model_predicts_refits_and_saves_the_same(model, saved, cohort, new_cohort, tmp_path):
    again = load_model(saved)
    assert again.predict(new_cohort).table.equals(model.predict(new_cohort).table)
    save_model(again.recipe().fit(cohort), tmp_path / "again.zip")
    assert (tmp_path / "again.zip").read_bytes() == saved.read_bytes()


def test_a_model_holds_no_sample_ids_and_nothing_with_a_row_for_each_patient(saved, cohort):
    content = saved.read_bytes()
    assert not [sample for sample in cohort.samples.index if sample.encode() in content]
    sizes = {len(cohort), cohort.complete.sum(), *(len(omic.values) for omic in cohort.omics.values())}
    arrays = load(zipfile.ZipFile(saved).read("arrays.safetensors"))
    assert not sizes & {size for array in arrays.values() for size in array.shape}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest, _: manifest.update(format_version=99), "newer DeepAutoGlioma"),
        (lambda manifest, _: manifest.update(format="deepautoglioma-result"), "a model file was expected"),
        (lambda manifest, _: manifest["steps"][1].update(role="os.system"), "damaged"),
        (lambda manifest, _: manifest["steps"][2]["learnt"].clear(), "damaged"),
        (lambda manifest, _: manifest["steps"].pop(2), "damaged"),
        (lambda manifest, _: manifest["steps"][-1]["learnt"].update(classes_=["one"]), "damaged"),
        (lambda _, members: members.update({"arrays.safetensors": pickle.dumps(np.ones(3))}), "damaged"),
    ],
)
def test_a_changed_model_is_refused(saved, change, message):
    rewrite(saved, change)
    with pytest.raises(InputError, match=message):
        load_model(saved)


@pytest.mark.parametrize(
    "damage",
    [
        lambda b: b[: len(b) // 2],
        lambda b: b[:90_000] + b"oops" + b[90_004:],
        lambda b: b"a\tb\n",
        lambda b: b"",
    ],
)
def test_damaged_bytes_are_refused(saved, damage):
    saved.write_bytes(damage(saved.read_bytes()))
    with pytest.raises(InputError, match=r"model\.zip is not a DeepAutoGlioma model"):
        load_model(saved)
