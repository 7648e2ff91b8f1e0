import pandas as pd
import pytest
from deepautoglioma.cli.runner import run_stage
from deepautoglioma.commands import STAGES
from deepautoglioma.commands.values import resolve
from deepautoglioma.errors import InputError
from deepautoglioma.stages import prepare
from deepautoglioma.steps.gene_length import known_lengths
from deepautoglioma.store.cohort_file import load_cohort
from deepautoglioma.store.model_file import load_model


@pytest.fixture
def files(test_data):
    return {name: test_data / f"{name}.tsv" for name in ("expression", "methylation", "clinical")}


def test_it_writes_its_files_and_accounts_for_everything(files, tmp_path):
    run_stage("prepare", files | {"label": "subtype", "time": "os_days", "event": "os_event"}, tmp_path)
    cohort, step = load_cohort(tmp_path / "cohort.h5mu"), load_model(tmp_path / "model.zip").get("prepare")
    samples, features = (pd.read_csv(tmp_path / f"{name}.tsv", sep="\t") for name in ("samples", "features"))
    assert samples.loc[samples["used"] == "yes", "sample"].tolist() == list(cohort.samples.index)
    assert set(pd.read_csv(files["clinical"], sep="\t")["patient"]) <= set(samples["sample"])
    dropped = {name for omic in cohort.omics for name in step.dropped(omic).index}
    assert dropped and set(features.loc[features["used"] == "no", "feature"]) == dropped
    assert (tmp_path / "prepare.png").read_bytes().startswith(b"\x89PNG")


def test_a_confounded_batch_and_a_small_cohort_reach_the_headline(files, tmp_path):
    clinical = pd.read_csv(files["clinical"], sep="\t").head(40)
    clinical["subtype"] = clinical["subtype"].str.replace("Type", "=$x^$ <b>é")
    clinical["plate"] = clinical["subtype"].str[-1].mask(clinical.index % 3 == 0, "mixed")
    clinical.to_csv(tmp_path / "clinical.csv", index=False)
    given = files | {"clinical": tmp_path / "clinical.csv", "label": "subtype", "batch": "Plate"}
    small, batch = prepare.run(resolve(STAGES["prepare"], given), tmp_path).headline
    assert "cohort is small" in small
    assert "batch is confounded with the subtype" in batch


def test_a_sound_cohort_has_no_headline(files, tmp_path):
    given = files | {"methylation": None, "time": "os_days", "event": "os_event", "batch": "batch"}
    result = prepare.run(resolve(STAGES["prepare"], given), tmp_path)
    assert result.headline == []
    assert any("not clearly linked with survival" in line for line in result.summary)


def test_bad_input_leaves_no_output(files, tmp_path):
    with pytest.raises(InputError, match="no column 'nothing'"):
        run_stage("prepare", files | {"label": "nothing"}, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_methods_name_the_correction_for_gene_length_where_it_is_made(files, tmp_path):
    def methods(expression):
        given = files | {"expression": expression, "methylation": None, "label": "subtype"}
        return prepare.run(resolve(STAGES["prepare"], given), tmp_path).methods

    matrix = pd.read_table(files["expression"], index_col=0)
    matrix.set_axis(known_lengths().index[: len(matrix)]).to_csv(tmp_path / "human.csv")
    assert "gene length" in methods(tmp_path / "human.csv")
    assert "gene length" not in methods(files["expression"])


def test_the_checks_judge_a_sample_alike_whichever_outcome_is_named(files, tmp_path, monkeypatch):
    clinical = pd.read_table(files["clinical"], index_col=0)
    methylation = pd.read_table(files["methylation"], index_col=0)
    first, second = clinical.iloc[20:].drop_duplicates("subtype").index[:2]
    methylation.rename(columns={first: second, second: first}).to_csv(tmp_path / "swapped.csv")
    clinical.loc[[*clinical.index[:10], second], "subtype"] = None
    clinical.loc[clinical.index[10:20], "os_days"] = None
    clinical.to_csv(tmp_path / "clinical.csv")
    given = files | {"clinical": tmp_path / "clinical.csv", "methylation": tmp_path / "swapped.csv"}
    distances, flags = [], []

    def spy(cohort, overviews, agreements):
        (found,) = agreements.values()
        distances.append(pd.Series(found.distance, cohort.samples.index[found.samples]))
        return []

    monkeypatch.setattr("deepautoglioma.stages.quality.quality_pictures", spy)
    for outcome in ({"label": "subtype"}, {"time": "os_days", "event": "os_event"}, {}):
        samples = prepare.run(resolve(STAGES["prepare"], given | outcome), tmp_path).tables["samples"].frame
        flags.append(samples.set_index("sample")["flag"][first])
    shared = pd.concat(distances, axis=1).dropna()
    assert len(shared) > 80 and (shared.std(axis=1) < 1e-4).all()
    assert set(flags) == {f"possible swap between expression and methylation; its methylation fits {second}"}
