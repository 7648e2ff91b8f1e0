import re
from io import BytesIO
from pathlib import Path

import deepautoglioma
import numpy as np
import pandas as pd
import pytest
from deepautoglioma.citations import CITATIONS
from deepautoglioma.cli.runner import run_stage
from deepautoglioma.figures import style
from deepautoglioma.glyphs import drawable
from deepautoglioma.reporting.tables import DASH
from deepautoglioma.result import Picture, Result, Table
from deepautoglioma.store.result_file import write_archived
from PIL import Image
from pypdf import PdfReader

AWKWARD = "<b>é β</b> & $x^$ =1 <img src='x'/>"


@pytest.fixture
def report(tmp_path):
    def pages(*results, **options):
        folders = [tmp_path / str(number) for number in range(len(results))]
        for result, folder in zip(results, folders, strict=True):
            folder.mkdir(exist_ok=True)
            write_archived(result, folder)
        run_stage("report", {"results": [folder / "result.zip" for folder in folders]} | options, tmp_path)
        return [" ".join(page.extract_text().split()) for page in PdfReader(tmp_path / "report.pdf").pages]

    return pages


def lowest_line(page):
    """Its place above the foot, as a share of the page's height. The footer does not count."""
    heights = []
    page.extract_text(visitor_text=lambda text, matrix, *_: heights.append(matrix[5]))
    return min(height for height in heights if height > 0) / page.mediabox.height


def stage(name, **more):
    return Result(name, f"Title of {name}", headline=[f"Finding of {name}."], summary=["Text."], **more)


def test_it_opens_with_the_evaluation_and_is_the_same_in_any_order(report, tmp_path):
    results = [stage(name) for name in ("prepare", "survival", "encode", "evaluate", "enrich")]
    pages = report(*results)
    first = pages[0]
    saved = (tmp_path / "report.pdf").read_bytes()
    assert "research use only" in first
    assert first.index("Finding of evaluate") < first.index("Finding of prepare")
    places = [" ".join(pages).index(result.title) for result in results]
    assert places == sorted(places)
    report(*results[::-1])
    assert (tmp_path / "report.pdf").read_bytes() == saved


def test_for_prognosis_the_screen_follows_the_encoder(report):
    text = report(stage("survival"), stage("cluster"), stage("encode"))[0]
    assert text.index("Title of encode") < text.index("Title of survival") < text.index("Title of cluster")


def test_without_an_evaluation_it_says_so(report):
    assert "no scores on held-out patients" in report(stage("classify"))[0]


def test_users_text_stays_text_everywhere(report):
    figure = style.picture(style.new_figure()[0], AWKWARD)
    table = Table(pd.DataFrame({AWKWARD: [AWKWARD]}), AWKWARD, shown=1)
    result = Result("evaluate", AWKWARD, [AWKWARD], [AWKWARD], {"t": table}, {"f": figure}, AWKWARD)
    assert " ".join(report(result, title=AWKWARD)).count(AWKWARD) == 9


def test_a_long_wide_table_runs_over_pages(report):
    frame = pd.DataFrame({f"column {n}": [f"{'x' * 300}{row}" for row in range(40)] for n in range(8)})
    pages = report(stage("evaluate", tables={"wide": Table(frame, "Wide.", shown=40)}))
    assert len(pages) > 2 and "".join(pages).replace(" ", "").count("x39") == 8


def test_only_the_works_that_were_used_are_cited_and_once(report):
    first = stage("survival", methods="Screened [@cox1972, @efron1977] by [@nobody2000].")
    text = " ".join(report(first, stage("evaluate", methods="Scored [@cox1972].")))
    assert "Screened [1, 2] by [@nobody2000]. Scored [1]." in text and f"pandas {pd.__version__}" in text
    assert text.count(CITATIONS["cox1972"]) == 1 and "Munquad" not in text


def test_every_work_that_the_stages_cite_is_listed_and_no_other():
    package = Path(deepautoglioma.__file__).parent
    sources = [path.read_text() for path in package.rglob("*.py") if path.name != "citations.py"]
    assert set(re.findall(r'[@"]([a-z]+(?:19|20)\d\d)\b', " ".join(sources))) == set(CITATIONS)


def test_numbers_keep_three_digits_counts_stay_whole_and_no_p_is_zero(report):
    frame = pd.DataFrame({"patients": [3.0, None], "value": [0.99999, 1234.5], "p": [0.0, 2.5e-40]})
    text = report(stage("evaluate", tables={"t": Table(frame, "Numbers.", shown=2)}))[0]
    assert f"3 1.00 <1e-300 {DASH} 1,234 2.50e-40" in text


def test_a_blank_cell_is_explained(report):
    frame = pd.DataFrame({"feature": ["cg1", "cg2"], "gene": ["EGFR", None], "median_years": [None, 2.5]})
    text = report(stage("classify", tables={"markers": Table(frame, "Markers.", shown=2)}))[0]
    assert f"cg1 EGFR {DASH} cg2 {DASH} 2.50" in text
    assert "under Gene means that no gene is linked" in text and "over half were still alive" in text


def test_warnings_follow_the_main_finding_however_many_findings_there_are(report):
    findings = [f"Finding {number}. " * 20 for number in range(40)]
    first = report(Result("evaluate", "Scores", findings), stage("prepare"))[0]
    assert first.index("Finding 0.") < first.index("Finding of prepare") < first.index("Finding 1.")


def test_chinese_and_japanese_names_are_printed_with_the_tags_that_figures_show(report, tmp_path):
    names = ["星形细胞瘤", "少突胶质细胞瘤", "グリオーマ"]
    table = Table(pd.DataFrame({"subtype": names}), "Subtypes.", shown=3)
    text = report(Result("evaluate", "Scores", [f"IDH{names[0]}."], tables={"classes": table}))[0]
    assert all(f"{name}{drawable(name)}" in text.replace(" ", "") for name in names)
    assert "tag in brackets" in text


def test_a_figure_is_in_the_pdf_pixel_for_pixel(report, tmp_path):
    pixels = np.random.default_rng(0).integers(256, size=(300, 200, 3), dtype=np.uint8)
    Image.fromarray(pixels).save(png := BytesIO(), "png")
    report(stage("classify", figures={"noise": Picture(png.getvalue(), "Noise.")}))
    (embedded,) = PdfReader(tmp_path / "report.pdf").pages[0].images
    np.testing.assert_array_equal(np.asarray(embedded.image), pixels)


@pytest.mark.parametrize("lines", range(8, 40, 6))
def test_a_tall_figure_leaves_no_page_mostly_blank(report, tmp_path, lines):
    Image.new("RGB", (1400, 1800)).save(png := BytesIO(), "png")
    figures = {"tall": Picture(png.getvalue(), "Tall.")}
    report(Result("classify", "Title", summary=["Text."] * lines, figures=figures, methods="Words. " * 400))
    assert all(lowest_line(page) < 0.55 for page in PdfReader(tmp_path / "report.pdf").pages[:-1])


@pytest.mark.parametrize("sections", [13, 15, 16, 17, 18, 20, 22])
def test_no_page_at_the_end_is_mostly_blank(report, tmp_path, sections):
    pages = report(*(Result("encode", str(n), methods="Some words. " * 25) for n in range(sections)))
    assert " ".join(pages).count("words.") == 25 * sections
    reader = PdfReader(tmp_path / "report.pdf")
    assert "Methods" in [entry.title for entry in reader.outline]
    assert all(lowest_line(page) < 0.55 for page in reader.pages)


@pytest.mark.parametrize("lines", range(26, 33, 2))
def test_a_page_break_leaves_no_row_of_a_table_alone(report, lines):
    table = Table(pd.DataFrame({"name": ["cell"] * 14}), "Rows.", shown=14)
    pages = report(Result("classify", "Title", summary=["Text."] * lines, tables={"rows": table}))
    counts = [page.count("cell") for page in pages]
    assert sum(counts) == 14 and not {1, 2} & set(counts)
