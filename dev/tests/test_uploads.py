"""Files as spreadsheets and portals save them, through Galaxy's upload."""

import gzip

import openpyxl

from dev.layout import TEST_DATA
from dev.library import upload

TABLES = ("expression", "methylation", "clinical")


def prepared(user, files):
    """The table of samples and the model that prepare writes."""
    history = user.histories.create_history("Uploads")["id"]
    inputs = {name: {"src": "hda", "id": upload(user, history, path)} for name, path in files.items()}
    run = user.tools.run_tool(history, "deepautoglioma_prepare", inputs | {"label": "subtype"})
    user.jobs.wait_for_job(run["jobs"][0]["id"], interval=1)
    outputs = {output["output_name"]: output["id"] for output in run["outputs"]}
    return [user.datasets.download_dataset(outputs[name]) for name in ("samples_table", "fitted")]


def test_gzip_utf16_and_xlsx_give_what_clean_files_give(galaxy, tmp_path):
    clean = {name: TEST_DATA / f"{name}.tsv" for name in TABLES}
    saved = dict(zip(TABLES, (tmp_path / name for name in ("e.csv.gz", "m.txt", "c.xlsx")), strict=True))
    european = clean["expression"].read_text().replace("\t", ";").replace(".", ",")
    saved["expression"].write_bytes(gzip.compress(european.encode()))
    saved["methylation"].write_text(clean["methylation"].read_text(), "utf-16", newline="\r\n")
    book = openpyxl.Workbook()
    for line in clean["clinical"].read_text().splitlines():
        book.active.append(line.split("\t"))
    book.save(saved["clinical"])
    assert prepared(galaxy.user, saved) == prepared(galaxy.user, clean)
