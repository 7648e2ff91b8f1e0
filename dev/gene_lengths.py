"""Write the package's table of gene lengths: `python -m dev.gene_lengths FOLDER`.

FOLDER is the `data` folder of Bioconductor's geneLenDataBase (Debian: r-bioc-genelendatabase), whose lengths
come from the UCSC Genome Browser's hg19 tables. Reading it needs `pip install rdata`.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import rdata
from deepautoglioma.steps.gene_length import TABLE

NAMINGS = ("geneSymbol", "ensGene")


def main(folder: Path) -> None:
    """Write each gene's median transcript length, in tenths of a log2.

    Parameters
    ----------
    folder : Path
        Where the package keeps its .RData files.
    """
    transcripts = pd.concat(
        table
        for naming in NAMINGS
        for table in rdata.read_rda(folder / f"hg19.{naming}.LENGTH.RData").values()
    )
    lengths = transcripts.groupby(transcripts["Gene"].astype(str))["Length"].median().astype(float)
    table = np.log2(lengths).round(1).rename_axis("gene").rename("log2_length")
    table.to_csv(TABLE, sep="\t", compression={"method": "gzip", "mtime": 0})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
