"""What a command may replace or remove in --out, and what it may not."""

import json
import shutil

import pytest
from deepautoglioma import InputError, load_model
from deepautoglioma.cli import main
from deepautoglioma.cli.output_folder import RECORD, OutputFolder
from deepautoglioma.cli.runner import run_stage
from deepautoglioma.source import Source


def write(out, command, *names, inputs=()):
    with OutputFolder(out, command, [Source.of(out / name) for name in inputs]).writing() as folder:
        for name in names:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(command)


def listing(out):
    return {path.relative_to(out).as_posix() for path in out.rglob("*")} - {RECORD}


@pytest.fixture
def tables(test_data):
    return {name: test_data / f"{name}.tsv" for name in ("expression", "clinical")} | {"label": "subtype"}


@pytest.mark.parametrize("command", [["prepare"], ["run", "classification"]])
@pytest.mark.parametrize("way", ["path", "link to it", "link from it", "linked folder"])
def test_an_input_is_never_replaced(tables, command, way, tmp_path, capsys):
    (out := tmp_path / "out").mkdir()
    inside, outside = out / "samples.tsv", tmp_path / "clinical.tsv"
    (out / "result.zip").touch()  # even in a folder that passes for the suite's
    shutil.copy(tables["clinical"], outside if way == "link from it" else inside)
    given = outside if way == "link to it" else inside
    if way == "link to it":
        outside.symlink_to(inside)
    elif way == "link from it":
        inside.symlink_to(outside)
    elif way == "linked folder":
        (out := tmp_path / "alias").symlink_to(inside.parent)
    flags = [f"--{name}={value}" for name, value in (tables | {"clinical": given}).items()]
    assert main([*command, *flags, "--out", str(out)]) == 2
    printed = capsys.readouterr()
    assert f"{given} is an input" in printed.err and "== " not in printed.out
    assert given.read_bytes() == tables["clinical"].read_bytes()
    assert listing(out) == {"samples.tsv", "result.zip"}


def test_a_chain_can_be_run_in_one_folder(tables, test_data, tmp_path):
    files = {"cohort": tmp_path / "cohort.h5mu", "model": tmp_path / "model.zip"}
    run_stage("prepare", tables, tmp_path)
    run_stage("differential", files, tmp_path)
    run_stage("classify", files | {"method": "svm"}, tmp_path)
    model = files["model"].read_bytes()
    run_stage("predict", {"model": files["model"], "expression": test_data / "new-expression.tsv"}, tmp_path)
    assert files["model"].read_bytes() == model and load_model(files["model"]).get("differential")
    assert listing(tmp_path) >= {"cohort.h5mu", "differential.tsv", "markers.tsv", "predictions.tsv"}

    search = {"folds": 2, "compare": "single-omics", "grid": "classify.top_features=7"}
    with pytest.raises(InputError, match=r"model\.zip is an input"):
        run_stage("evaluate", files | search, tmp_path)
    assert files["model"].read_bytes() == model


def test_a_second_run_leaves_only_its_own_files_and_the_users(tmp_path):
    write(tmp_path, "simulate", "clinical.tsv")
    write(tmp_path, "classification", "report.pdf", "stages/a/classes.tsv", "stages/b/x.png", "edited.tsv")
    write(tmp_path, "predict", "explanations.tsv", "given.tsv")
    (tmp_path / "edited.tsv").write_text("my changes")
    (tmp_path / "stages/b/notes.txt").write_text("mine")
    write(tmp_path, "prognosis", "report.pdf", inputs=["given.tsv"])
    kept = {"clinical.tsv", "edited.tsv", "given.tsv", "stages", "stages/b", "stages/b/notes.txt"}
    assert listing(tmp_path) == kept | {"report.pdf"}
    assert (tmp_path / "report.pdf").read_text() == "prognosis"


def test_a_stage_removes_only_what_it_wrote_before_and_never_a_model(tmp_path):
    write(tmp_path, "classify", "markers.tsv")
    write(tmp_path, "evaluate", "model.zip", "grid.tsv", inputs=["markers.tsv"])
    write(tmp_path, "evaluate", "plans/001.json", "plans/002.json", "plans/003.json", inputs=["model.zip"])
    write(tmp_path, "evaluate", "plans/001.json", "plans/002.json", inputs=["model.zip"])
    write(tmp_path, "evaluate", "part.zip", inputs=["model.zip", "plans/001.json"])
    plans = {"plans", "plans/001.json", "plans/002.json"}
    assert listing(tmp_path) == {"markers.tsv", "model.zip", "part.zip", *plans}


def test_simulate_does_not_replace_real_tables(tmp_path, capsys):
    (tmp_path / "clinical.tsv").write_text("real patients")
    assert main(["simulate", "--out", str(tmp_path)]) == 2
    assert "clinical.tsv is not a known result" in capsys.readouterr().err
    assert listing(tmp_path) == {"clinical.tsv"}


def test_a_result_that_the_user_changed_is_not_replaced(tmp_path):
    write(tmp_path, "predict", "a.tsv", "b.tsv")
    (tmp_path / "b.tsv").write_text("annotated")
    with pytest.raises(InputError, match=r"b\.tsv has been changed"):
        write(tmp_path, "evaluate", "a.tsv", "b.tsv")
    assert (tmp_path / "a.tsv").read_text() == "predict"


def test_results_without_a_record_can_be_replaced_again_and_again(tmp_path):
    write(tmp_path, "prepare", "result.zip", "samples.tsv", "rules.tsv")
    (tmp_path / RECORD).unlink()
    write(tmp_path, "prepare", "result.zip", "samples.tsv")
    write(tmp_path, "differential", "result.zip", "rules.tsv")
    assert (tmp_path / "rules.tsv").read_text() == "differential"


def test_the_record_reaches_nothing_outside_the_folder(tmp_path):
    write(out := tmp_path / "out", "prepare", "a.tsv")
    entry = json.loads((out / RECORD).read_text())["a.tsv"]
    (out / "a.tsv").rename(tmp_path / "a.tsv")
    (out / RECORD).write_text(json.dumps({"../a.tsv": entry}))
    write(out, "prepare", "b.tsv")
    assert (tmp_path / "a.tsv").exists()


@pytest.mark.parametrize(("obstacle", "message"), [("a.tsv/", "is a folder"), ("plans", "is a file")])
def test_nothing_is_moved_if_something_is_in_the_way(obstacle, message, tmp_path):
    (tmp_path / obstacle).mkdir() if obstacle.endswith("/") else (tmp_path / obstacle).touch()
    with pytest.raises(InputError, match=message):
        write(tmp_path, "evaluate", "0.tsv", "a.tsv", "plans/001.json")
    assert listing(tmp_path) == {obstacle.strip("/")}
