"""What Galaxy shows of a job: the start of its output, in the words of the form."""

import json
from pathlib import Path

import pytest
from deepautoglioma.cli import galaxy_job
from deepautoglioma.cli.galaxy_job import dataset_message, form_labels

WRAPPERS = Path(__file__).parents[1] / "tools"


def as_shown(stdout, stderr="== prepare\nThe log."):
    """As `JobWrapper._finish_dataset` joins the streams, and its column of 255 characters cuts them."""
    return f"\n{stdout.strip()}\n{stderr.strip()}"[:255].strip()


@pytest.fixture
def job(test_data, tmp_path, monkeypatch, capsys):
    """Runs a command as a wrapper does, and gives its status and its datasets' message."""
    monkeypatch.chdir(tmp_path)

    def run(command, **options):
        for name, value in ({"expression": "expression.tsv", "clinical": "clinical.tsv"} | options).items():
            is_file = str(value).endswith((".tsv", ".gmt"))
            options[name] = {"path": str(test_data / value), "name": Path(value).name} if is_file else value
        Path("config.json").write_text(json.dumps(options))
        status = galaxy_job.main([*command.split(), "--config", "config.json", "--out", "out"], WRAPPERS)
        return status, as_shown(*capsys.readouterr())

    return run


@pytest.mark.parametrize(
    ("outcome", "shown"),
    [
        ("Short.", "Short."),
        ("x" * 253 + ".", "x" * 253 + "."),
        (f"It did well. {'It ' * 78}scored 0.990 in all.", "It did well."),
        (f"It did well\n{'It ' * 100}.", "It did well"),
        (f"It did well, and {'then ' * 46}scored 0.990.", "It did well…"),
        (f"{'It ' * 83}scored 0.990.", f"{'It ' * 82}It…"),
        ("x" * 300, "x" * 253 + "…"),
    ],
    ids=["short", "exact", "sentence", "line", "clause", "word", "letter"],
)
def test_galaxys_cut_leaves_whole_sentences_and_none_of_the_log(outcome, shown):
    assert as_shown(dataset_message(outcome)) == shown


def test_what_is_cut_is_pointed_to_and_still_in_the_output():
    message = dataset_message(f"It did well. {'It ' * 80}scored 0.990.", " Read on.")
    assert as_shown(message) == "It did well. Read on." and "scored 0.990." in message


def test_a_fault_of_the_program_is_not_left_to_look_like_a_log(job, monkeypatch, capsys):
    monkeypatch.setattr("deepautoglioma.stages.prepare.run", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        job("prepare")
    assert as_shown(*capsys.readouterr()) == galaxy_job.FAULT


def test_an_error_names_the_forms_label_and_leaves_the_users_text_alone(job):
    status, message = job("run classification", label="subtype", folds="--folds")
    label = form_labels(WRAPPERS, "classification")["folds"]
    assert status == 2 and message.startswith(f"Error: “{label}” cannot be '--folds'.")


def test_a_workflow_is_one_job_whose_message_is_its_finding(job):
    status, message = job("run discovery", clinical="", k=3, event_value="", gene_sets=[])
    assert status == 0 and message.count("3 subtypes") == 1 and message.endswith(".")
    assert Path("out/report.pdf").exists()
