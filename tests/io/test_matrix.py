"""Every layout here is written for these tests, after the portals' published formats."""

import csv
import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pytest
from deepautoglioma.errors import InputError
from deepautoglioma.io.omics import matrix_rows
from deepautoglioma.io.omics.matrix import read_matrix
from deepautoglioma.io.text import limits
from hypothesis import given, settings
from hypothesis import strategies as st

A, B = "TCGA-AB-0001", "TCGA-AB-0002"
CLEAN = f"gene\t{A}\t{B}\nTP53\t1.5\t2.5\nEGFR\t3.25\tNA\nIDH1\t5\t6\n"
EXPECTED = {A: {"TP53": 1.5, "EGFR": 3.25, "IDH1": 5}, B: {"TP53": 2.5, "IDH1": 6}}
LAYOUTS = {
    "Xena": CLEAN.replace("gene", "sample"),
    "cBioPortal": f"Hugo_Symbol\tEntrez_Gene_Id\t{A}-01\t{B}-01\nTP53\t7157\t1.5\t2.5\n"
    "EGFR\t1956\t3.25\tnull\nIDH1\t3417\t5\t6\n",
    "GEO": '!Series_title\t"x"\n\n!Sample_title\t"a"\t"b"\n!series_matrix_table_begin\n'
    f'"ID_REF"\t"{A}"\t"{B}"\n'
    '"TP53"\t1.5\t2.5\n"EGFR"\t3.25\t\n"IDH1"\t5\t6\n!series_matrix_table_end\n',
    "Firehose": f"Hybridization REF\t{A}-01A-01R-1849-01\t{B}-01A-01R-1849-01\n"
    "gene_id\tnormalized_count\tnormalized_count\nTP53|7157\t1.5\t2.5\nEGFR|1956\t3.25\tNA\nIDH1|3417\t5\t6\n",
    "Firehose with several measures": f"Hybridization REF\t{A}\t{A}\t{B}\t{B}\n"
    "gene\traw_count\ttranscript_id\traw_count\ttranscript_id\n"
    "TP53\t1.5\tuc1\t2.5\tuc1\nEGFR\t3.25\tuc2\tNA\tuc2\nIDH1\t5\tuc3\t6\tuc3\n",
    "write.table": '"TCGA.AB.0001.01A" "tcga.ab.0002.01a"\n"TP53" 1.5 2.5\n"EGFR" 3.25 NA\n"IDH1" 5 6\n',
    "write.csv2": f'"";"{A}";"{B}"\n"TP53";1,5;2,5\n"EGFR";3,25;NA\n"IDH1";5;6\n',
    "row numbers": f",name,{A},{B}\n0,TP53,1.5,2.5\n1,EGFR,3.25,\n2,IDH1,5,6\n",
    "samples in rows": f"sample,TP53,EGFR,IDH1\n{B},2.5,,6\n{A},1.5,3.25,5\n",
    "names last": f"{A},{B},gene\n1.5,2.5,TP53\n3.25,NA,EGFR\n5,6,IDH1\n",
    "groups above the header": "\tcase\tcase\n" + CLEAN,
    "title and gaps": "Table S1\t\t\nMade in\t2020\t\n\t\t\n" + CLEAN.replace("IDH1", "\n# checked\nIDH1"),
    "spaces": CLEAN.replace("\t", " \t "),
    "BOM and CR": "\ufeff" + CLEAN.replace("\n", "\r"),
    "Excel's Unicode text": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_read_as_the_clean_file(values_of, layout):
    assert values_of(expression=LAYOUTS[layout]) == EXPECTED


def test_zip_and_workbook(values_of):
    packed, book, saved = io.BytesIO(), openpyxl.Workbook(), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("matrix.txt", CLEAN)
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in [["gene", A, B], ["TP53", 1.5, 2.5], ["EGFR", 3.25], ["IDH1", 5, 6]]:
        sheet.append(row)
    book.save(saved)
    assert values_of(expression=packed.getvalue()) == values_of(expression=saved.getvalue()) == EXPECTED


def test_star_counts_give_symbols_and_tpm(values_of, upload):
    star = (
        "# gene-model: GENCODE v36\ngene_id\tgene_name\tgene_type\tunstranded\ttpm_unstranded\n"
        "N_unmapped\t\t\t999\t\nENSG00000141510.18\tTP53\tprotein_coding\t7\t{}\n"
        "ENSG00000146648.19\tEGFR\tprotein_coding\t9\t255\n"
    )
    files = [upload(star.format(3), f"{A}-01A.tsv"), upload(star.format(15), f"counts_{B}-01B.tsv")]
    assert values_of(expression=files) == {A: {"TP53": 2, "EGFR": 8}, B: {"TP53": 4, "EGFR": 8}}


def test_files_without_a_sample_in_their_header_are_named_by_the_user(values_of, upload):
    betas = [upload("cg00000001\t0.25\ncg00000002\tNA\n", "007.txt"), upload("cg00000002\t0.5\n", "8")]
    assert values_of("methylation", methylation=betas) == {
        "007": {"cg00000001": 0.25},
        "8": {"cg00000002": 0.5},
    }
    counts = [
        upload("Geneid\tHISAT2 on data 3: aligned reads (BAM)\n7157\t63\n1956\t1\n", "left"),
        upload("7157\t127\n1956\t0\n__no_feature\t99\n", "right"),
    ]
    assert values_of(expression=counts) == {"left": {"7157": 6, "1956": 1}, "right": {"7157": 7, "1956": 0}}


def test_the_clinical_ids_tell_rows_from_columns(values_of):
    square = "\tf1\tf2\ns1\t1\t2\ns2\t3\t4\n"
    assert values_of(expression=square, clinical="id\tx\ns1\ta\ns2\tb\n")["s2"] == {"f1": 3, "f2": 4}
    assert values_of(expression=square, clinical="id\tx\nf1\ta\nf2\tb\n")["f2"] == {"s1": 2, "s2": 4}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("3.25", "high"), rf"line 3 \('EGFR'\), column '{A}': 'high' is not a number"),
        (CLEAN.removesuffix("\t6\n"), "line 4: the row of 'IDH1' has 2 cells.*cut short"),
        (CLEAN + "NF1\t1\t2\t3\n", "line 5: the row of 'NF1' has 4 cells"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "cut short or damaged"),
        (LAYOUTS["GEO"].removesuffix("!series_matrix_table_end\n"), "cut short"),
        ("gene;a;b\nTP53;1,234;5,678\n", "'5,678' could be a fraction or a number in the thousands"),
        ("a\tb\n1.2345\t2.5\n3.4567\t4.5\n", "the first column holds values"),
        ("a\tb\n1.5\t2.5\n3\t4.5\n", "the first column holds values"),
        ("S1\tS2\tS3\n120\t7\t0\n35\t44\t9\n", "the first column holds values"),
        (f"{A}\t{B}\n120\t7\n35\t44\n", "the first column holds values"),
        ("TP53\t1.5\t2.5\nEGFR\t3.5\t4.5\n", "header row that names every sample"),
        ("cg00000001\t0.5\ncg00000002\t0.5\ncg00000003\t0.5\ncg000", "line 4.*cut short"),
        ("gene\ta\tb\n", "no values"),
        ("\n\n", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\x81", "a picture, not a table"),
        ("<!DOCTYPE html>\n<html>Sign in</html>", "web page"),
    ],
)
def test_bad_files_are_named_with_the_cause(upload, content, message):
    with pytest.raises(InputError, match=f"^mine.txt.*{message}"):
        read_matrix(upload(content, "mine.txt"))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("X\t1", "has 2 cells"),
        ("X\t1\t2\t3", "has 4 cells"),
        ("X\t1\t2x", "'2x' is not"),
        ("X\t1\t2,5", "'2,5'"),
    ],
)
def test_damage_deep_in_a_file_is_placed_on_its_line(upload, monkeypatch, row, message):
    monkeypatch.setattr(matrix_rows, "PIECE_BYTES", 500)
    monkeypatch.setattr(matrix_rows, "BYTES_PER_COLUMN", 500)
    lines = ["gene\ta\tb", *(f"G{at}\t1.5\t" for at in range(900))]
    lines[300], lines[700] = "", row
    with pytest.raises(InputError, match=f"line 701.*{message}"):
        read_matrix(upload("\n".join(lines)))


def wide_lines(rows=300, columns=120):
    values = np.random.default_rng(0).random((rows, columns)).round(3).astype(np.float32)
    header = ["probe", "gene", *(f"sample {at}" for at in range(columns))]
    return values, [header, *([f"cg{at:08}", "TP53", *map(str, row)] for at, row in enumerate(values))]


@pytest.mark.parametrize(("separator", "mark", "quote"), [("\t", ".", ""), (",", ".", '"'), (";", ",", "")])
@pytest.mark.parametrize("missing", ["", "NA", "n.d."])
def test_long_lines_keep_their_gaps_in_place(upload, monkeypatch, separator, mark, quote, missing):
    monkeypatch.setattr(matrix_rows, "PIECE_BYTES", 5000)
    values, lines = wide_lines()
    for row, column in [(100, 0), (150, 119), (151, 0), (200, 7), (200, 8), (299, 119)]:
        values[row, column], lines[1 + row][2 + column] = np.nan, missing
    lines[250][1] = f"A{separator}B" if quote else ""
    cells = [[cell.replace(".", mark) if cell[:1].isdigit() else cell for cell in line] for line in lines]
    text = "\n".join(separator.join(quote + cell + quote for cell in line) for line in cells)

    found = read_matrix(upload(text))

    assert found.features.to_list() == [line[0] for line in lines[1:]]
    np.testing.assert_array_equal([found.profile(at) for at in range(120)], values.T)


def test_a_long_row_does_not_make_up_for_a_short_one(upload):
    _, lines = wide_lines()
    lines[201].append(lines[200].pop())
    with pytest.raises(InputError, match=r"line 201.*has 121 cells"):
        read_matrix(upload("\n".join(map("\t".join, lines))))


def test_a_point_among_decimal_commas_is_never_a_decimal_point(upload):
    rows = "".join(f"G{at};1,5\n" for at in range(300))
    assert read_matrix(upload(f"gene;a\n{rows}LAST;1.234\n")).profile(0)[-1] == 1234


def test_matrices_past_the_limits_or_the_memory_are_refused(upload, monkeypatch):
    with pytest.raises(InputError, match="limit of 2,000,000 columns"):
        read_matrix(upload("x\t" * 2_100_000, packed=True))
    monkeypatch.setenv("GALAXY_MEMORY_MB", "1")
    rows = "".join(f"G{at}" + "\t1" * 100 + "\n" for at in range(3000))
    with pytest.raises(MemoryError, match="this job has"):
        read_matrix(upload("gene" + "".join(f"\ts{at}" for at in range(100)) + "\n" + rows))


def test_the_limits_admit_epic_v2_by_2000_samples_in_10_gb(monkeypatch):
    monkeypatch.setattr(limits, "memory_limit", lambda: 10 * 10**9)
    limits.check_matrix_size("epic", 937_690, 2000)
    with pytest.raises(InputError, match="past the limit"):
        limits.check_matrix_size("epic", 937_690, 5000)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    seed=st.integers(0, 99),
    shape=st.tuples(st.sampled_from([1, 3, 130]), st.integers(1, 4)),
    separator=st.sampled_from("\t,;"),
    comma=st.booleans(),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    missing=st.sampled_from(["", "NA", "NaN", "null", "#N/A", "."]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    title=st.sampled_from([[], [["# made by R"]], [["Betas"], []]]),
    flipped=st.booleans(),
    packed=st.booleans(),
)
def test_any_way_of_saving_gives_the_same_values(
    upload, seed, shape, separator, comma, quoting, line_end, missing, encoding, title, flipped, packed
):
    rng = np.random.default_rng(seed)
    values = rng.random(shape).round(4)
    values[1:, 1:][rng.random(values[1:, 1:].shape) < 0.2] = np.nan
    samples = ["Zoé 007", 'a "b", c', "=1+1", "<b>$x^$"][: shape[1]]
    features = [f"cg{at:08}" for at in range(shape[0])]
    cells = [
        [missing if x != x else f"{x:.4f}".replace(".", "," if comma else ".") for x in row] for row in values
    ]
    rows = [["id", *samples], *([name, *row] for name, row in zip(features, cells, strict=True))]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=line_end)
    writer.writerows([*title, *(zip(*rows, strict=True) if flipped else rows)])

    found = read_matrix(upload(text.getvalue().encode(encoding), packed=packed))

    assert (found.samples, found.features.to_list()) == (samples, features)
    np.testing.assert_array_equal([found.profile(at) for at in range(shape[1])], values.T.astype(np.float32))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(
        st.sampled_from([*'\t\t\t,;\n\n\n" #!', "1", "2.5", "NA", "gene", "cg00000001", "é"]), max_size=30
    )
)
def test_no_text_causes_a_crash(read, pieces):
    try:
        reading = read(expression="".join(pieces) + "\n")
    except InputError as error:
        assert "expression.txt" in str(error)
    else:
        assert len(reading.cohort) == len(reading.cohort.omics["expression"].values) > 0
