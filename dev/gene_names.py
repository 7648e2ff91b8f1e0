"""Write the other names of the ready models' genes: `make gene-names DATA=folder GENES=org.Hs.eg.sqlite`.

GENES is the database of Bioconductor's org.Hs.eg.db (Debian: r-bioc-org.hs.eg.db), which follows NCBI Gene.
"""

import argparse
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
from deepautoglioma import load_model
from deepautoglioma.names import feature_key
from deepautoglioma.omic_kinds import EXPRESSION
from deepautoglioma.ready import READY_MODELS
from deepautoglioma.steps.gene_names import TABLE

TCGA_GENES = "tcga-gbm/expression.tsv.gz"
"""Its rows are named SYMBOL|entrez, and so say which gene each symbol of TCGA's time meant."""
QUERIES = {
    "symbols": "SELECT gene_id, symbol FROM genes JOIN gene_info USING (_id)",
    "aliases": "SELECT gene_id, alias_symbol FROM genes JOIN alias USING (_id)",
    "ensembl": "SELECT gene_id, ensembl_id FROM genes JOIN ensembl USING (_id)",
}
COLUMNS = ["entrez", "name"]


def models_genes() -> pd.Index:
    """The genes that any ready model reads, for its result or for its checks."""
    genes = set()
    for model in map(load_model, READY_MODELS):
        learnt = model.get("prepare").omics_[EXPRESSION]
        genes |= set(learnt["features"][learnt["dropped"] == 0])
        for entry in model.get("controls").checks_:
            if entry["omic"] == EXPRESSION:
                genes |= set(entry["check"].features)
    return pd.Index(sorted(genes))


def names_of(
    genes: pd.Index, symbols: pd.DataFrame, aliases: pd.DataFrame, ensembl: pd.DataFrame, tcga: pd.DataFrame
) -> pd.DataFrame:
    """The table of `other_names`, from tables that each have an `entrez` id and a `name`."""
    retired = tcga[~tcga["entrez"].isin(symbols["entrez"])]
    tcga = tcga.drop(retired.index)
    aliases = _unshared(pd.concat([symbols, aliases, tcga]))
    aliases = aliases[~aliases["key"].str.isdigit()]  # R writes the Entrez id 25 as X25, an alias of FXN
    meanings = pd.concat(map(_unshared, (symbols, tcga, aliases))).drop_duplicates("key")
    wanted = pd.DataFrame({"gene": genes, "key": feature_key(genes)}).merge(meanings)[["gene", "entrez"]]

    # NCBI links some Ensembl genes to a read-through or a predicted copy too, which no model reads.
    ensembl = _unshared(ensembl[ensembl["entrez"].isin(wanted["entrez"])])
    certain = pd.concat([wanted.assign(name=wanted["entrez"])[COLUMNS], ensembl, _unshared(symbols)])
    table = pd.concat([wanted.merge(certain).assign(alias=0), wanted.merge(aliases).assign(alias=1)])
    old_ids = retired[retired["name"].isin(genes)].set_axis(["name", "gene"], axis=1).assign(alias=1)
    table = pd.concat([table, old_ids])[["gene", "name", "alias"]]
    table = table[feature_key(table["name"]) != feature_key(table["gene"])]
    return table.sort_values(["gene", "alias", "name"]).drop_duplicates(["gene", "name"])


def _unshared(names: pd.DataFrame) -> pd.DataFrame:
    """The names that stand for one gene only, in any case or punctuation, with their `key`."""
    names = names[COLUMNS].assign(key=feature_key(names["name"])).drop_duplicates(["entrez", "key"])
    return names.drop_duplicates("key", keep=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("database", type=Path)
    options = parser.parse_args()
    with closing(sqlite3.connect(f"{options.database.resolve().as_uri()}?mode=ro", uri=True)) as database:
        ncbi = {name: pd.DataFrame(database.execute(sql), columns=COLUMNS) for name, sql in QUERIES.items()}
    rows = pd.read_table(options.data / TCGA_GENES, usecols=[0]).iloc[:, 0]
    tcga = rows.str.extract(r"^(?P<name>[^?]+)\|(?P<entrez>\d+)$").dropna()[COLUMNS]
    table = names_of(models_genes(), tcga=tcga, **ncbi)
    table.to_csv(TABLE, sep="\t", index=False, compression={"method": "gzip", "mtime": 0})
    print(f"{len(table):,} other names of {table['gene'].nunique():,} genes")


if __name__ == "__main__":
    main()
