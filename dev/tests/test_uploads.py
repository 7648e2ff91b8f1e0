"""Files as spreadsheets, portals and Python save them, through Galaxy's upload."""

import gzip
import subprocess

import openpyxl

from dev.layout import PRODUCT_BIN, TEST_DATA
from dev.library import upload

TABLES = ("expression", "methylation", "clinical")
# Galaxy's environment has no anndata.
WRITE_HDF5 = """
import sys, anndata, mudata, pandas
protein, copy_number = (anndata.AnnData(pandas.read_table(path, index_col=0).T) for path in sys.argv[1:])
protein.write_h5ad("p.h5ad")
mudata.MuData({"copy-number": copy_number}).write("c.h5mu")
"""


def prepared(user, files, further_omics):
    """The table of samples and the model that prepare writes."""
    history = user.histories.create_history("Uploads")["id"]
    files = files | {f"omic_{row}|matrix": path for row, path in enumerate(further_omics.values())}
    texts = {f"omic_{row}|omic_name": name for row, name in enumerate(further_omics)} | {"label": "subtype"}
    inputs = {name: {"src": "hda", "id": upload(user, history, path)} for name, path in files.items()}
    run = user.tools.run_tool(history, "deepautoglioma_prepare", inputs | texts)
    user.jobs.wait_for_job(run["jobs"][0]["id"], interval=1)
    outputs = {output["output_name"]: output["id"] for output in run["outputs"]}
    return [user.datasets.download_dataset(outputs[name]) for name in ("samples_table", "fitted")]


def test_gzip_utf16_xlsx_h5ad_and_h5mu_give_what_clean_files_give(galaxy, tmp_path):
    clean = {name: TEST_DATA / f"{name}.tsv" for name in TABLES}
    saved = dict(zip(TABLES, (tmp_path / name for name in ("e.csv.gz", "m.txt", "c.xlsx")), strict=True))
    european = clean["expression"].read_text().replace("\t", ";").replace(".", ",")
    saved["expression"].write_bytes(gzip.compress(european.encode()))
    saved["methylation"].write_text(clean["methylation"].read_text(), "utf-16", newline="\r\n")
    book = openpyxl.Workbook()
    for line in clean["clinical"].read_text().splitlines():
        book.active.append(line.split("\t"))
    book.save(saved["clinical"])
    further = {name: TEST_DATA / f"{name}.tsv" for name in ("protein", "copy-number")}
    subprocess.run([PRODUCT_BIN / "python", "-c", WRITE_HDF5, *further.values()], cwd=tmp_path, check=True)
    hdf5 = {"protein": tmp_path / "p.h5ad", "all": tmp_path / "c.h5mu"}
    assert prepared(galaxy.user, saved, hdf5) == prepared(galaxy.user, clean, further)
