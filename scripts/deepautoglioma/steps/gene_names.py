"""Finding the ready models' genes in a file that names them by Ensembl id, Entrez id or another symbol."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from deepautoglioma.cohort import Omic

TABLE = Path(__file__).parents[1] / "data" / "gene-names.tsv.gz"


@cache
def other_names() -> pd.DataFrame:
    """Each `gene`, as the models spell it, with another `name` and whether that is a mere `alias`.

    The other names are its Entrez id, its Ensembl ids and its current symbol. No name is another gene's,
    and the rows are in the order of the genes.
    """
    return pd.read_csv(TABLE, sep="\t", dtype={"gene": object, "name": object}, keep_default_na=False)


def with_usual_names(omic: Omic) -> Omic:
    """Give each known gene a column under the models' name for it. Columns of other names stay.

    A sample's value is the one under that name; failing that, under the gene's ids; failing that, under its
    aliases. Of several it is the highest, as it would be with a feature map.

    Parameters
    ----------
    omic : Omic
        Expression.
    """
    names = other_names()
    beside_symbols = names.assign(name=names["name"].map(omic.by_entrez)).dropna()
    names = pd.concat([names, beside_symbols]).sort_index(kind="stable")
    found = names.assign(column=omic.columns_of(pd.Index(names["name"]))).query("column >= 0")
    if found.empty:
        return omic
    places, genes = pd.factorize(found["gene"])
    own = omic.columns_of(genes)
    values = np.where(own >= 0, omic.values[:, own], np.float32("nan"))
    for rows in (found["alias"] == 0, found["alias"] == 1):
        targets, starts = np.unique(places[rows], return_index=True)
        highest = np.fmax.reduceat(omic.values[:, found["column"][rows]], starts, axis=1)
        values[:, targets] = np.where(np.isnan(values[:, targets]), highest, values[:, targets])
    others = np.setdiff1d(np.arange(len(omic.features)), own)
    return Omic(
        np.ascontiguousarray(np.hstack([omic.values[:, others], values])),
        omic.features[others].append(genes),
        omic.rows,
    )
