import html
import re

import pandas as pd
import pytest
from deepautoglioma.reporting.front_page import front_page
from deepautoglioma.reporting.summary_files import SUMMARY_FILES, escaped, write_summary
from deepautoglioma.result import Result, Table

MARKED_UP = [
    "<b>x</b> &amp; *y* _z_ `a` ~~b~~ [c](d) ![e](f) $g$ a|b \\",
    "```galaxy",
    "${galaxy history_dataset_name()}",
    "# heading",
    "- item",
    "1. item",
    "https://example.org or www.example.org",
]


@pytest.mark.parametrize("text", MARKED_UP)
def test_users_text_is_no_markup_and_reads_the_same(text):
    assert html.unescape(escaped(text)) == text
    left = re.sub(r"&#\d+;", "?", escaped(text))
    assert not re.search(r"[<>*`~\[\]$|\\#&]|\b_|_\b|://|www\.|^-|^\d+\.", left)


def test_ordinary_sentences_stay_as_they_are():
    text = "In 597 patients, os_days and IDHmut-non-codel (95% interval 0.8 to 0.9). p = 0.05."
    assert escaped(text) == text


def test_a_name_cannot_break_the_table(tmp_path):
    scores = Table(pd.DataFrame({"subtype": ["a|b\nc"], "patients": [3]}), "Sizes.")
    write_summary(
        tmp_path, front_page([Result("discover", "", ["Found."], tables={"subtype-sizes": scores})])
    )
    rows = [line for line in (tmp_path / "summary.md").read_text().splitlines() if line.startswith("|")]
    assert [row.count("|") for row in rows] == [3, 3, 3]


def test_a_report_without_scores_still_has_every_file(tmp_path):
    write_summary(tmp_path, front_page([Result("prepare", "The cohort", ["The cohort is small."])]))
    assert all((tmp_path / name).stat().st_size for name in SUMMARY_FILES)
    text = (tmp_path / "summary.md").read_text()
    assert "no scores on held-out patients" in text and "**Warning.** The cohort is small." in text
