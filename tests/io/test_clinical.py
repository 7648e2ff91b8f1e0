import csv
import io

import openpyxl
import pytest
from deepautoglioma.errors import InputError
from deepautoglioma.io.clinical.reader import read_clinical
from deepautoglioma.io.text.table import read_table
from hypothesis import given, settings
from hypothesis import strategies as st

A, B = "TCGA-AB-0001", "TCGA-AB-0002"
SURVIVAL = {A: [730.5, 1], B: [365.25, 0]}
PORTALS = {
    "cBioPortal": {
        "clinical": "#Patient\tStatus\tMonths\n#STRING\tSTRING\tNUMBER\n#1\t1\t1\n"
        "PATIENT_ID\tOS_STATUS\tOS_MONTHS\n"
        f"{A}\t1:DECEASED\t24\n{B}\t0:LIVING\t12\n",
        "time": "OS_MONTHS",
        "event": "os status",
    },
    "biotab": {
        "clinical": "uuid\tbarcode\tvital_status\tlast_contact_days_to\tdeath_days_to\n"
        "uuid\tbarcode\tvital_status\tdays_to_last_followup\tdays_to_death\n"
        "CDE_ID:\tCDE_ID:1\tCDE_ID:\tCDE_ID:\tCDE_ID:\n"
        f"a1\t{A}\tDead\t700\t730.5\nb2\t{B}\tAlive\t365.25\t[Not Applicable]\n",
        "time": "last_contact_days_to,days_to_death",
        "event": "vital_status",
    },
    "Firehose": {
        "clinical": f"Hybridization REF\t{A.lower()}\t{B.lower()}\nComposite Element REF\tvalue\tvalue\n"
        "vital_status\t1\t0\ndays_to_death\t730.5\tNA\ndays_to_last_followup\tNA\t365.25\n",
        "time": "days_to_death,days_to_last_followup",
        "event": "vital_status",
    },
    "Xena": {
        "clinical": f"sampleID\tOS\n{A}-01\t0\n{A}-11\t0\n{B}-01\t0\n",
        "survival_table": f"sample\tOS\tOS.time\n{A}-01A\t1\t730.5\n{A}-01B\t1\t730.5\n{B}-01A\t0\t365.25\n",
        "time": "OS.time",
        "event": "OS",
    },
    "CGGA": {
        "clinical": f"CGGA_ID\tOS\tCensor (alive=0; dead=1)\r{A}\t730.5\t1\r{B}\t365.25\t0",
        "time": "OS",
        "event": "Censor (alive=0; dead=1)",
    },
    "GEO": {
        "clinical": f'!Sample_geo_accession\t"{A}"\t"{B}"\n'
        '!Sample_characteristics_ch1\t"years: 2"\t"dead: no"\n'
        f'!Sample_characteristics_ch1\t"dead: yes"\t"years: 1"\nID_REF\t{A}\t{B}\n1_at\t1\t2\n',
        "time": "years",
        "event": "dead",
    },
    "a German spreadsheet": {
        "clinical": f"Übersicht;;\nStatus;Zeit;Fall\n2;2,0;{A}\n1;1,0;{B}\n;;\n".encode("cp1252"),
        "time": "Zeit",
        "time_unit": "years",
        "event": "Status",
        "event_value": "2",
    },
}


@pytest.mark.parametrize("portal", PORTALS)
def test_portals_give_the_same_survival(options, portal):
    samples, _ = read_clinical(options(**PORTALS[portal]))
    assert samples[["time", "event"]].T.to_dict("list") == SURVIVAL


def test_the_sheet_with_the_columns_is_read_and_keeps_leading_zeros(options):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in range(20):
        book.active.append(["notes", row])
    sheet = book.create_sheet()
    for row in [["id", "days", "dead"], [7, 400, True], ["008", 500, False]]:
        sheet.append(row)
    sheet["A2"].number_format = "000"
    book.save(saved)
    samples, _ = read_clinical(options(clinical=saved.getvalue(), time="days", event="dead"))
    assert samples["event"].to_dict() == {"007": 1, "008": 0}


def test_labels_are_merged_and_chosen_whatever_their_case_or_spacing(options):
    table = "id\ty\n1\tIDH wt\n2\tidh  WT\n3\tIDH wt \n4\tmutant, codel\n5\tother\n"
    samples, _ = read_clinical(options(clinical=table, label="y", classes="IDHwt,Mutant, codel"))
    assert samples["label"].tolist() == ["IDH wt"] * 3 + ["mutant, codel"]


def test_a_patient_table_serves_all_of_a_patient_s_samples(options):
    by_sample = "PATIENT_ID\tSAMPLE_ID\n" + "".join(f"p{at // 2}\ts{at}\n" for at in range(8))
    by_patient = "PATIENT_ID\ty\n" + "".join(f"p{at}\t{'ab'[at % 2]}\n" for at in range(4))
    chosen = options(clinical=by_patient, survival_table=by_sample, label="y")
    samples, _ = read_clinical(chosen, [f"s{at}" for at in range(8)])
    assert samples["patient"].tolist() == ["p0", "p0", "p1", "p1", "p2", "p2", "p3", "p3"]
    assert "".join(samples["label"]) == "aabbaabb"


def test_row_numbers_are_not_taken_for_numeric_ids(options):
    samples, _ = read_clinical(options(clinical=",id,y\n1,3,c\n2,1,a\n3,2,b\n", label="y"), ["1", "2", "3"])
    assert samples["label"].tolist() == ["a", "b", "c"]


def test_repeated_rows_are_merged_and_decimal_commas_become_points(options):
    _, text = read_clinical(options(clinical="id;age;drug;y\na;41,5;x;A\na;41,5;z;\nb;60;x;B\n", label="y"))
    assert text.loc["a"].dropna().to_dict() == {"id": "a", "age": "41.5", "y": "A"}


@pytest.mark.parametrize(
    ("table", "given", "message"),
    [
        ("id\tt\te\na\t1\t1\nb\t2\t2\n", {}, "does not tell who died.*--event-value.*'1', '2'"),
        ("id\tt\te\na\t1\t1\nb\t2\t2\n", {"event_value": "3"}, "none of its values is '3'"),
        ("id\tt\tcensored\na\t1\t1\nb\t2\t0\n", {"event": "censored"}, "does not tell who died"),
        ("id\tt\t0=event,1=censored\na\t1\t1\nb\t2\t0\n", {"event": "0=event,1=censored"}, "does not tell"),
        ("id\tt\te\na\t1\t1\nb\t>90\t0\n", {}, "column 't', line 3: '>90' is not a number"),
        (
            "id\tt\te\na\t1\t1\nb\t900\t0\n",
            {"time_unit": "years"},
            "line 3: 900 years is longer than any follow-up",
        ),
        ("id\tmonths\te\na\t1\t1\n", {"time": "months", "time_unit": "days"}, "its name says months"),
        ("id\tt\te\na\t1\t1\nb\t2\t0\na\t5\t1\n", {}, "line 2 and line 4: 'a' has two rows that conflict"),
        ("id\tt\te\na\t1\t1\nb\t\t0\nc\t\t0\nd\t\t0\n", {}, "none of the living patients has a time"),
        ("id\tt\te\na\t1\t1\nb\t2\t0\nc\t3", {}, "line 4.*cut short"),
        ("id\tt\te\te\na\t1\t1\t0\n", {}, "'e' could mean any of"),
        ("id\tt\te\na\t1\t1\n", {"keep": "e=7"}, "no row has the value '7'"),
        ("id\tt\te\n", {}, "no rows"),
        ("id\tt\te\n\t100\t1\n\t200\t0\n", {}, "no column holds ids"),
        ("id\tt\te\na\t1\t1\n", {"time": ","}, "no column ','"),
    ],
)
def test_mistakes_are_placed(options, table, given, message):
    with pytest.raises(InputError, match=f"^clinical.txt.*{message}"):
        read_clinical(options(clinical=table, **{"time": "t", "event": "e"} | given))


@pytest.mark.parametrize(
    "name",
    [
        "status (0: deceased)",
        "status (event=0)",
        "0=died",
        "1 = no event",
        "death: 0=yes",
        "status.0.dead.1.alive.",
    ],
)
def test_a_name_that_gives_the_reverse_code_is_never_read_as_the_usual_one(options, name):
    with pytest.raises(InputError, match="does not tell who died"):
        read_clinical(options(clinical=f"id\tt\t{name}\na\t400\t1\nb\t500\t0\n", time="t", event=name))


@pytest.mark.parametrize(
    "name",
    [
        "1=died, 0=alive",
        "0=no event, 1=event",
        "event: 0=no, 1=yes",
        "Censor..alive.0..dead.1.",
        "dead.1.alive.0",
    ],
)
def test_a_name_may_spell_out_the_usual_code(options, name):
    table = f"id\tt\t{name}\na\t400\t1\nb\t500\t0\n"
    assert read_clinical(options(clinical=table, time="t", event=name))[0]["event"].tolist() == [1, 0]


words = st.text("aé7 \"',;=$()<>^\n", max_size=8).map(lambda text: f"x{text}x")


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    rows=st.lists(st.tuples(words, words), min_size=1, max_size=6),
    separator=st.sampled_from("\t,;"),
    line_end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_text_survives_any_way_of_saving(upload, rows, separator, line_end, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows([("id", "label"), *rows])
    table = read_table(upload(text.getvalue().encode(encoding)))
    assert table.to_numpy().tolist() == [[cell.replace("\n", " ") for cell in row] for row in rows]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from([*'\t\t\t\t,\n\n\n"#-', "1", "0", "NA", "a", f"{A}-11"]), max_size=24))
def test_no_rows_cause_a_crash(options, pieces):
    try:
        samples, text = read_clinical(
            options(clinical="id\tt\te\n" + "".join(pieces), label="e", time="t", event="e")
        )
    except InputError as error:
        assert "clinical.txt" in str(error)
    else:
        assert samples.index.equals(text.index)
        assert samples["time"].isna().equals(samples["event"].isna())


def test_a_series_matrix_describes_samples_that_a_supplementary_matrix_names_otherwise(options):
    series = (
        '!Sample_geo_accession\t"GSM1"\t"GSM2"\n!Sample_characteristics_ch1\t"type: A"\t"type: B"\n'
        '!Sample_description\t"RNA"\t"RNA"\n!Sample_description\t"T7"\t"T9"\nID_REF\tGSM1\tGSM2\n'
    )
    samples, _ = read_clinical(options(clinical=series, label="type"), ["T7", "T9"])
    assert samples["label"].to_dict() == {"T7": "A", "T9": "B"}


@pytest.mark.parametrize(
    ("values", "patients"),
    [(["P1", "P2", "P3", "P4"], 4), (["0", "1"], 60), (["adult", "child", "infant"], 60)],
)
def test_a_few_patients_with_many_regions_are_told_from_a_category(options, values, patients):
    rows = "".join(f"s{at}\t{values[at % len(values)]}\t{'ab'[at % 2]}\n" for at in range(60))
    chosen = options(clinical=f"sample\tpatient\ty\n{rows}", label="y")
    samples, _ = read_clinical(chosen, [f"s{at}" for at in range(60)])
    assert samples["patient"].nunique() == patients
