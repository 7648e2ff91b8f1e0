"""How often each marker is found again when the model is refitted."""

import pandas as pd

KEYS = ["subtype", "omic", "feature", "gene", "direction"]
STABILITY_COLUMNS = [*KEYS, "folds", "share", "weight", "separation"]


def stability_table(markers: list[pd.DataFrame]) -> pd.DataFrame:
    """Count the folds in which each marker was among its subtype's strongest.

    Parameters
    ----------
    markers : list of pandas.DataFrame
        From `explain.markers`, one for each fold.

    Returns
    -------
    pandas.DataFrame
        `STABILITY_COLUMNS`: each subtype's most frequent marker, then each one's second, and so on.
    """
    if not any(map(len, markers)):
        return pd.DataFrame(columns=STABILITY_COLUMNS)
    table = pd.concat(filter(len, markers)).groupby(KEYS, as_index=False)
    table = table.agg(folds=("weight", "size"), weight=("weight", "mean"), separation=("separation", "mean"))
    table = table.assign(share=table["folds"] / len(markers))
    table = table.sort_values(["folds", "separation"], ascending=False, kind="stable")
    table["turn"] = table.groupby("subtype").cumcount()
    return table.sort_values(["turn", "subtype"])[STABILITY_COLUMNS].reset_index(drop=True)
