import datetime
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from deepautoglioma.errors import InputError
from deepautoglioma.io.clinical.reader import ClinicalFiles
from deepautoglioma.io.clinical.survival_times import ALIVE_WITH_DEATH, SEEN_AFTER_DEATH
from deepautoglioma.io.text.remarks import Remarks

DAYS = np.array([35, 140, 210, 350, 420, 490, 630, 700, 910, 1190, 2100, 4200])
BOTH = "days_to_death,days_to_last_followup"


@pytest.fixture
def survival(options):
    """Read columns given by name; `status` alternates from alive unless it is among them."""

    def read(columns, time=None, **given):
        table = pd.DataFrame(columns).rename(lambda at: f"P{at:02}").rename_axis("id")
        if "status" not in table:
            table["status"] = np.arange(len(table)) % 2
        time, remarks = time or next(iter(columns)), Remarks()
        chosen = options(clinical=table.to_csv(sep="\t"), time=time, event="status", **given)
        return ClinicalFiles(chosen, remarks).match(table.index), remarks

    return read


@pytest.mark.parametrize(
    ("column", "days"),
    [
        *[("OS (d)", 1), ("OS (m)", 30.4375), ("OS_mo", 30.4375), ("OS (Y)", 365.25)],
        *[("OS_weeks", 7), ("OS_wks", 7), ("OS (w)", 7), ("survivalWks", 7), ("weeks_to_date", 7)],
    ],
)
def test_a_column_s_name_gives_its_unit(survival, column, days):
    assert survival({column: DAYS / days})[0].samples["time"].tolist() == pytest.approx(DAYS)


def test_a_column_of_units_gives_the_unit(survival):
    clinical, remarks = survival({"OS.time": DAYS / 7, "RFS.unit": "days", "OS.unit": "Weeks"})
    assert clinical.samples["time"].tolist() == DAYS.tolist()
    assert "read as weeks, as the column 'OS.unit' says" in remarks.notes[0]
    with pytest.raises(InputError, match="all times in one unit"):
        survival({"OS.time": DAYS, "OS.unit": ["days", "months"] * 6})


@pytest.mark.parametrize("days", [7, 30.4375, 365.25])
def test_short_times_of_no_stated_unit_are_not_taken_for_days(survival, days):
    with pytest.raises(InputError, match=r"column 'os': nothing states the unit.*--time-unit"):
        survival({"os": DAYS / days})
    assert survival({"os": DAYS / days}, time_unit="days")[0].samples["time"].max() == 4200 / days


def test_days_need_no_stated_unit(survival):
    clinical, remarks = survival({"os": DAYS})
    assert (clinical.samples["time"].tolist(), remarks.notes) == (DAYS.tolist(), [])


DATES = pd.Timestamp("2004-03-09") + pd.to_timedelta(DAYS, "D")
FORMATS = ["%Y-%m-%d", "%Y-%m-%d %H:%M:%S", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d-%b-%y", "%d%b%Y"]
FORMATS += ["%B %d, %Y", "%Y-%m", "%m/%Y", "%Y%m%d", "%Y"]


@pytest.mark.parametrize(
    "dates",
    [DATES.strftime(form) for form in FORMATS]
    + [(DATES - pd.Timestamp(origin)).days for origin in ("1899-12-30", "1904", "1960", "1970")],
)
@pytest.mark.parametrize("names", [["end"], ["start", "end"], ["date_of_diagnosis", "date_last_contact"]])
def test_dates_are_refused_as_dates(survival, dates, names):
    with pytest.raises(InputError, match=rf"column '{names[0]}'.*dates.*subtract the date of diagnosis"):
        survival(dict.fromkeys(names, dates), ",".join(names))


def test_a_workbook_s_dates_and_one_date_among_times_are_refused(survival, options):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [["id", "end", "dead"], ["a", datetime.date(2011, 2, 3), 1]]:
        book.active.append(row)
    book.save(saved)
    with pytest.raises(InputError, match="line 2: it holds dates"):
        ClinicalFiles(options(clinical=saved.getvalue(), time="end", event="dead"), Remarks()).match(["a"])
    with pytest.raises(InputError, match=r"line 14: 40926 days.*may be a date"):
        survival({"os": [*DAYS, 40926]})


def two_times(*rows):
    sound = [("Alive", None, 500)] * 4 + [("Dead", 400, None), ("Dead", 400, 90), ("Dead", 400, 410)]
    return dict(pd.DataFrame([*sound, *rows], columns=["status", *BOTH.split(",")]).items())


@pytest.mark.parametrize("time", [BOTH, "days_to_last_followup,days_to_death"])
@pytest.mark.parametrize(
    ("row", "flaw"),
    [
        (("Alive", 847, 10), ALIVE_WITH_DEATH),
        (("Alive", 847, 900), ALIVE_WITH_DEATH),
        (("Alive", 847, None), ALIVE_WITH_DEATH),
        (("Dead", 200, 900), SEEN_AFTER_DEATH),
        (("Dead", None, 900), "an event but no time"),
    ],
)
def test_times_that_contradict_the_status_make_survival_unknown(survival, time, row, flaw):
    clinical, remarks = survival(two_times(row), time)
    assert clinical.flaws.to_dict() == {"P07": flaw}
    assert clinical.samples["time"].dropna().tolist() == [500] * 4 + [400] * 3
    assert clinical.samples.loc["P07", ["time", "event"]].isna().all()
    assert any("conflict" in text and "'P07'" in text for text in remarks.warnings) == (row[1] is not None)


def test_conflicts_are_found_however_many_they_are(survival):
    clinical, _ = survival(two_times(*[("Alive", 847, 10)] * 6), BOTH)
    assert clinical.flaws.tolist() == [ALIVE_WITH_DEATH] * 6


@pytest.mark.parametrize("filler", [0, -1, 500])
def test_a_filler_in_every_living_patient_s_time_of_death_is_no_conflict(survival, filler):
    columns = two_times()
    columns["days_to_death"] = columns["days_to_death"].fillna(filler)
    assert survival(columns, BOTH)[0].samples["time"].tolist() == [500] * 4 + [400] * 3


def test_one_of_the_two_times_is_not_enough(survival):
    with pytest.raises(InputError, match="none of the living patients has a time"):
        survival(two_times(("Alive", 847, 10)), "days_to_death")
    with pytest.raises(InputError, match=f"1 patient died later.*{BOTH}"):
        survival(two_times(), "days_to_last_followup")


def test_a_third_status_is_not_taken_for_alive(survival):
    with pytest.raises(InputError, match="unclear whether '9' means alive"):
        survival({"os": DAYS, "status": [1, 2, 9] * 4}, event_value="2")
    clinical, _ = survival({"os": DAYS, "status": ["DOD", "DOC", "NED", "AWD"] * 3}, event_value="DOD,DOC")
    assert clinical.samples["event"].tolist() == [1, 1, 0, 0] * 3
