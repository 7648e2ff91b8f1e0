"""Whole workflows on omics beside, and instead of, expression and methylation. The data is simulated."""

import numpy as np
import pandas as pd
import pytest
from deepautoglioma.cli.runner import run_stage
from deepautoglioma.errors import InputError
from deepautoglioma.pdf.patient_page import ROW, Patient, PatientPage, subtype_outlines
from deepautoglioma.pdf.pen import Pen
from deepautoglioma.simulate import simulate
from deepautoglioma.stages.simulate import write_patients
from deepautoglioma.store.model_file import load_model
from deepautoglioma.store.result_file import read_result
from reportlab.pdfgen.canvas import Canvas

MORE = ("copy-number", "mutations", "protein")
STAGES = {
    "differential": {},
    "survival": {},
    "pair": {},
    "encode": {"method": "pca"},
    "classify": {"method": "ridge"},
    "drivers": {},
}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    write_patients(simulate(more_omics=MORE), folder)
    return folder


def files(data, omics):
    return {"omic": [f"{omic}={data / omic}.tsv" for omic in omics]}


def chain(data, omics, folder, **changes):
    outcomes = {"clinical": data / "clinical.tsv", "label": "subtype", "time": "os_days", "event": "os_event"}
    run_stage("prepare", files(data, omics) | outcomes, folder / "prepare")
    given = {
        name: folder / "prepare" / file for name, file in (("cohort", "cohort.h5mu"), ("model", "model.zip"))
    }
    for stage, options in (STAGES | changes).items():
        run_stage(stage, given | options, folder / stage)
        if stage != "drivers":
            given["model"] = folder / stage / "model.zip"
    return folder


def said(folder):
    result = read_result(folder / "result.zip")[0]
    return " ".join(result.headline + result.summary)


@pytest.fixture(scope="module")
def instead(data, tmp_path_factory):
    return chain(data, MORE, tmp_path_factory.mktemp("instead"))


def test_stages_that_need_expression_and_methylation_say_so(instead):
    assert "the model has only copy-number, mutations and protein" in said(instead / "pair")
    assert "needs both expression and methylation" in said(instead / "drivers")


def test_encode_gives_the_weights(instead):
    weights = load_model(instead / "encode" / "model.zip").get("encode").omic_weights_
    assert all(f"{omic} {weights[omic]:.2f}" in said(instead / "encode") for omic in MORE)


def test_features_and_directions_are_named_as_suits_their_kind(instead):
    assert all(
        words in said(instead / "differential")
        for words in ("genes (mutations) and", " proteins, by one-way")
    )
    markers = pd.read_table(instead / "classify" / "markers.tsv").groupby("omic")
    directions = markers["direction"].agg(set)
    assert "present" in directions["mutations"] <= {"present", "absent"}
    assert directions["protein"] == {"high", "low"}
    assert markers["gene"].count()["protein"] == 0


def test_pairs_and_drivers_ignore_further_omics(data, test_data, tmp_path):
    pair = {"annotation": test_data / "annotation.tsv"}
    two, five = (
        chain(data, ("expression", "methylation", *more), tmp_path / str(len(more)), pair=pair)
        for more in ((), MORE)
    )
    for stage in ("pair", "drivers"):
        first, second = (pd.read_table(run / stage / f"{stage}.tsv") for run in (two, five))
        assert len(first) > 10
        pd.testing.assert_frame_equal(first, second)


def test_predict_names_an_omic_that_it_cannot_use(instead, data, tmp_path):
    model = {"model": instead / "classify" / "model.zip"}
    run_stage("predict", model | files(data, ["protein", "expression"]), tmp_path)
    assert "Not used: expression. The model was trained on copy-number, mutations and protein" in said(
        tmp_path
    )
    assert set(pd.read_table(tmp_path / "explanations.tsv")["omic"]) == {"protein"}


def test_a_list_of_genes_that_fits_two_omics_is_refused(instead, data, tmp_path):
    (genes := tmp_path / "genes.txt").write_text("\n".join(pd.read_table(data / "mutations.tsv").iloc[:, 0]))
    given = {"cohort": instead / "prepare" / "cohort.h5mu", "model": instead / "encode" / "model.zip"}
    with pytest.raises(InputError, match="features of copy-number and mutations alike"):
        run_stage("classify", given | {"method": "ridge", "limit_to": genes}, tmp_path / "out")


def test_a_patients_page_holds_twelve_omics(tmp_path, monkeypatch):
    omics, classes = [f"omic {number}" for number in range(12)], list("ABCDEFGHIJ")
    row = {"subtype": "A", "feature": "f", "gene": "", "direction": "absent", "weight": 0.1}
    features = list(pd.DataFrame([row | {"omic": omic} for omic in omics * 8]).itertuples())
    shares = dict.fromkeys(omics, 1.0), dict.fromkeys(classes, 0.1)
    outlines = subtype_outlines(classes, np.zeros((10, 2)), np.tile(np.eye(2), (10, 1, 1)))
    page = PatientPage(Patient("x", "", [], *shares, np.zeros(2), features, None), outlines)
    heights = []
    monkeypatch.setattr(Pen, "text", lambda pen, x, y, *text, **how: heights.append(y))
    page.drawOn(Canvas(str(tmp_path / "page.pdf")), 0, 0)
    assert 0 <= min(heights) < 2 * ROW and page.height < 600
