import inspect
import pkgutil
import subprocess
import sys
from importlib import import_module
from io import BytesIO

import matplotlib as mpl
import numpy as np
import pytest
from deepautoglioma import figures
from deepautoglioma.figures import style
from deepautoglioma.figures.key import add_key, class_entries
from pypdf import PdfReader

MODULES = [f"{figures.__name__}.{module.name}" for module in pkgutil.iter_modules(figures.__path__)]
HELPERS = {f"{figures.__name__}.{name}" for name in ("style", "panel", "labels", "key")}
"""Only functions that are styled call these."""


def curves(name):
    figure, ax = style.new_figure()
    ax.step([100, 200, 300], [1, 0.5, 0.2])
    ax.set_xlabel("Years of follow-up")
    add_key(figure, class_entries([name, "_first", "é"]))
    return figure


def test_a_class_keeps_its_colour_whatever_the_order():
    classes = [f"S{number}" for number in range(1, 11)]
    assert style.colours(classes[::-1] * 2) == dict(zip(classes, style.PALETTE, strict=True))


def test_long_names_that_differ_at_the_end_stay_different():
    first, second = (style.shorten(f"Astrocytoma, IDH-mutant, CNS WHO grade {grade}", 20) for grade in (2, 3))
    assert len(first) == 20 and first != second


def test_broken_mathtext_is_drawn_as_text_and_the_same_each_time():
    first, second = curves("$x^$"), curves("$x^$")
    assert [text.get_text() for text in first.texts] == ["$x^$", "_first", "é"]
    assert style.picture(first, "caption") == style.picture(second, "caption")
    assert style.message_picture("$x^$").png


def test_the_pdf_holds_its_labels_as_text_in_truetype_and_no_image():
    (page,) = PdfReader(BytesIO(style.picture(curves("β-catenin high"), "").pdf)).pages
    assert "Years of follow-up" in page.extract_text() and "-catenin high" in page.extract_text()
    assert {font.get_object()["/Subtype"] for font in page["/Resources"]["/Font"].values()} == {"/Type0"}
    assert not page.images


def test_a_dense_cloud_is_an_image_in_a_small_pdf():
    figure, ax = style.new_figure()
    ax.plot(*np.random.default_rng(0).normal(size=(2, 30_000)), ".", ms=3.5, mew=0)
    pdf = style.picture(figure, "").pdf
    assert len(PdfReader(BytesIO(pdf)).pages[0].images) == 1 and len(pdf) < 150_000


def test_chinese_and_japanese_names_are_told_apart():
    names = ["星形细胞瘤", "少突胶质细胞瘤", "膠芽腫", "IDH突变型", "IDH野生型"]
    for shown in (style.short_names(names, 18), style.wrapped_names(names)):
        assert len(set(shown.values())) == len(names) and "".join(shown.values()).isascii()


def test_numbers_on_an_axis_are_written_in_full():
    figure, ax = style.new_figure()
    ax.plot([2e7, 2e7 + 4], [0, 4e-7])
    style.picture(figure, "")
    assert {"20000002", "0.0000002"} <= {text.get_text() for text in ax.texts}


def test_importing_changes_no_matplotlib_setting():
    program = f"""
import matplotlib
before = dict(matplotlib.rcParams.copy(), backend=None)
import {", ".join(MODULES)}, deepautoglioma.api, deepautoglioma.pdf.report
import lifelines  # as survival curves do
assert dict(matplotlib.rcParams.copy(), backend=None) == before
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_drawing_neither_uses_nor_changes_the_callers_font_size():
    plain = style.picture(curves("S1"), "").png
    with mpl.rc_context({"font.size": 20}):
        before = mpl.rcParams.copy()
        assert style.picture(curves("S1"), "").png == plain
        with pytest.raises(ValueError, match="positive"):
            style.new_figure(0)
        assert mpl.rcParams.copy() == before


@pytest.mark.parametrize("module", sorted(set(MODULES) - HELPERS))
def test_every_function_that_draws_is_styled(module):
    functions = inspect.getmembers(import_module(module), inspect.isfunction)
    own = [function for name, function in functions if function.__module__ == module and name[0] != "_"]
    assert own and all(inspect.getsource(function).startswith("@style.styled") for function in own)


def test_names_shown_together_keep_the_part_that_differs():
    names = [f"Astrocytoma, IDH-mutant, grade {grade} by the classification of 2021" for grade in (2, 3)]
    short = style.short_names([*names, "Other"], 24)
    assert "2" in short[names[0]] and "3" in short[names[1]] and short["Other"] == "Other"
    assert max(map(len, short.values())) <= 24


def test_long_names_are_wrapped_whole():
    names = ["IDHwt", "Oligodendroglioma, IDH-mutant and 1p/19q-codeleted, grade 3", "x" * 70]
    for name, label in style.wrapped_names(names).items():
        assert "".join(label.split()) == "".join(name.split())
        assert label.count("\n") <= 1 and max(map(len, label.split("\n"))) <= 36
