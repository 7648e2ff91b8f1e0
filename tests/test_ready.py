"""Ready models are given by name: as a flag, in a config file and in Python."""

import json
from pathlib import Path

import pytest
from deepautoglioma import InputError, cli, load_model, read_tables
from deepautoglioma.commands import STAGES
from deepautoglioma.commands.values import resolve
from deepautoglioma.ready import FOLDER, READY_MODELS, model_source
from deepautoglioma.stages.example_sample import example_sample


@pytest.mark.parametrize("name", READY_MODELS)
def test_a_name_stands_for_the_shipped_file(name):
    source = model_source(name)
    assert (source.path, str(source)) == (FOLDER / f"{name}.zip", name)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("glioma-clases", "glioma-classes"),
        ("Glioma_Classes", "glioma-classes"),
        ("classes", "glioma-classes"),
        ("glioma-classes.zip", "glioma-classes"),
        ("glioma survival", "glioma-survival"),
        ("survival", "glioma-survival"),
    ],
)
def test_a_mistyped_name_suggests_the_right_one(typed, meant):
    with pytest.raises(InputError, match=f"no model '{typed}'. Did you mean {meant}"):
        load_model(typed)


def test_a_config_file_is_read_like_the_flag(tmp_path, capsys):
    (tmp_path / "config.json").write_text(json.dumps({"model": "glioma-survivl"}))
    assert cli.main(["predict", "--config", str(tmp_path / "config.json"), "--out", str(tmp_path / "o")]) == 2
    assert "Did you mean glioma-survival?" in capsys.readouterr().err


@pytest.mark.parametrize("path", ["model.zip", "runs/glioma-classes"])
def test_a_missing_file_is_reported_as_one(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="no such file"):
        resolve(STAGES["predict"], {"model": path})


def test_a_users_file_comes_before_a_ready_model_but_a_folder_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("glioma-classes").touch()
    Path("glioma-survival").mkdir()
    assert model_source("glioma-classes") == "glioma-classes"
    assert model_source("glioma-survival").path.parent == FOLDER


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", READY_MODELS)
def test_the_example_sample_is_called_as_what_it_was_drawn_from(name, seed):
    model = load_model(name)
    subtype, omics = example_sample(model, seed)
    for given in (omics, {"expression": omics["expression"]}, {"methylation": omics["methylation"]}):
        call = model.predict(
            read_tables({omic: x.T for omic, x in given.items()}, training=False)
        ).table.iloc[0]
        assert (call["called"], call["subtype"]) == ("yes", subtype), call["reason"]


def test_the_example_sample_is_named_as_simulated(tmp_path):
    assert cli.main(["simulate", "--like", "glioma-classes", "--out", str(tmp_path)]) == 0
    headers = [path.read_text().partition("\n")[0] for path in sorted(tmp_path.glob("*.tsv"))]
    assert headers == ["gene\tsimulated-glioma", "probe\tsimulated-glioma"]


def test_the_example_sample_takes_no_sizes(tmp_path, capsys):
    assert cli.main(["simulate", "--like", "glioma-classes", "--genes", "99", "--out", str(tmp_path)]) == 2
    assert "--genes would have no effect" in capsys.readouterr().err
