"""Volcano plots' names, heat maps' tracks, and the genes of CpGs."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
from deepautoglioma.explain.labels import cpg_genes
from deepautoglioma.figures.markers import PIXELS_PER_ROW, heat_map
from deepautoglioma.figures.screens import volcano
from deepautoglioma.figures.style import PALE
from deepautoglioma.stages.heat_map import clinical_tracks
from deepautoglioma.steps.pair import promoter_links
from matplotlib.colors import to_hex


def test_a_volcano_names_the_strongest_that_passed_in_each_direction():
    rank = np.arange(40)
    table = pd.DataFrame(
        {"feature": [f"cg{n}" for n in rank], "gene": ["MGMT", *[""] * 39], "omic": "methylation"}
    )
    table = table.assign(p=10.0 ** (rank - 40), passed=rank < 22)
    effect = pd.Series(np.where(rank < 20, 1, -1) * (40 - rank))
    (ax,) = volcano(table, effect, "Effect").axes
    named = {text.get_text() for text in ax.texts if text.get_text().startswith("cg")}
    assert named == {"cg0 (MGMT)", "cg1", "cg2", "cg3", "cg4", "cg20", "cg21"}


def test_a_cpg_has_its_promoters_genes_or_else_any_other():
    rows = ["cg1 B TSS200", "cg1 A TSS1500", "cg1 C Body", "cg2 D Body", "cg9 E TSS200"]
    annotation = pd.DataFrame(map(str.split, rows), columns=["probe", "gene", "region"])
    cohort = SimpleNamespace(omics={"methylation": SimpleNamespace(features=pd.Index(["cg0", "cg1", "cg2"]))})
    links, columns = promoter_links(annotation, cohort), np.array([2, 1, 0, 1])
    assert list(cpg_genes(links, columns)) == ["D", "A;B", "", "A;B"]
    saved_by_0_2 = {name: part for name, part in links.items() if not name.startswith("other")}
    assert list(cpg_genes(saved_by_0_2, columns)) == ["", "A;B", "", "A;B"]


def test_tracks_are_the_usable_columns_that_differ_most_between_subtypes():
    rng, second = np.random.default_rng(0), np.arange(200) % 2
    subtypes = np.array(["A", "B"], object)[second]
    text = pd.DataFrame(
        {
            "id": [f"patient {number}" for number in range(200)],
            "label": subtypes,
            "constant": "yes",
            "seldom known": np.where(np.arange(200) < 50, second.astype(str), None),
            "sex": rng.choice(["female", "male"], 200),
            "age": [">89", *rng.normal(50 + 10 * second, 9)[1:].round().astype(str)],
            "grade": np.array(["G2", "G4"])[second],
        }
    )
    tracks = clinical_tracks(text, subtypes)
    assert list(tracks) == ["grade", "age", "sex"] and tracks["age"][0] == 89
    assert clinical_tracks(text[[]], subtypes).columns.empty


def test_tracks_follow_their_samples_into_the_order_of_the_subtypes():
    scores = {"expression": pd.DataFrame([[2.0, -2, 2, -2]], ["EGFR"])}
    clinical = pd.DataFrame({"grade": ["G4", "G2", np.nan, "G2"]})
    figure = heat_map(scores, np.array(["B", "A", "B", "A"]), ["A", "B"], clinical)
    _, grade, _, gene = (
        [to_hex(cell / 255) for cell in row] for row in figure.axes[0].images[0].get_array()[::PIXELS_PER_ROW]
    )
    key = dict(zip(("A", "B", "G2", "G4"), (mark.get_color() for mark in figure.artists), strict=False))
    assert grade == [key["G2"], key["G2"], key["G4"], PALE.lower()]
    assert gene[0] == gene[1] != gene[2] == gene[3]
