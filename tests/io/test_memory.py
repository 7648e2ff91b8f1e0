"""Reading holds a matrix once. It runs in a process of its own, since a peak belongs to a process."""

import gzip
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData

SAMPLES, CPGS = 2000, 25_000
MEASURE = """
import re, sys
from pathlib import Path
from deepautoglioma.io.omics.omic import merge_columns
from deepautoglioma.io.omics.omic_samples import read_columns
from deepautoglioma.io.containers import opened
from deepautoglioma.io.text.remarks import Remarks
from deepautoglioma.source import Source

def peak():
    return 1024 * int(re.search(r"VmHWM:\\s+(\\d+)", Path("/proc/self/status").read_text())[1])

before = peak()
columns = read_columns("methylation", [opened(Source.of(path)) for path in sys.argv[1:]], (), None, {})
values = merge_columns("methylation", columns[::-1], {}, (), Remarks()).values
print(values.size, (peak() - before) / values.nbytes)
"""


def write_table(path, rows, columns, open_file=open):
    values = "\t".join(f"0.{at % 10}" for at in range(len(columns)))
    with open_file(path, "wt") as file:
        file.writelines(["\t".join(["id", *columns]) + "\n", *(f"{row}\t{values}\n" for row in rows)])


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("layout", ["two files", "samples in rows", "h5ad"])
def test_reading_never_holds_the_matrix_twice(tmp_path, monkeypatch, layout):
    samples, cpgs = [f"sample {at}" for at in range(SAMPLES)], [f"cg{at:08}" for at in range(CPGS)]
    if layout == "two files":
        write_table(tmp_path / "plain", cpgs, samples[::2])
        write_table(tmp_path / "packed", cpgs, samples[1::2], partial(gzip.open, compresslevel=1))
    elif layout == "samples in rows":
        write_table(tmp_path / "rows", samples, cpgs)
    else:
        axes = (pd.DataFrame(index=names) for names in (samples, cpgs))
        AnnData(np.full((SAMPLES, CPGS), 0.5), *axes).write_h5ad(tmp_path / "h5ad", compression="lzf")
    for name in ("GALAXY_SLOTS", "POLARS_MAX_THREADS"):
        monkeypatch.setenv(name, "2")

    printed = subprocess.check_output([sys.executable, "-c", MEASURE, *tmp_path.iterdir()], text=True)

    size, ratio = map(float, printed.split()[-2:])
    assert size == SAMPLES * CPGS and ratio < 1.6  # Polars and the names take about 0.3
