"""The default classifier from tables to held-out scores, in Python. Usage: in_python.py COHORT FOLDS"""

import sys
from pathlib import Path

import deepautoglioma as dag


def main(folder: Path, folds: int) -> None:
    tables = {name: folder / f"{name}.tsv" for name in ("expression", "methylation", "clinical")}
    cohort = dag.read_tables(**tables, label="subtype", time="os_days", event="os_event")
    links = dag.promoter_links(dag.read_annotation(folder / "annotation.tsv"), cohort)
    screens = [dag.Differential(), dag.Survival(), dag.Pair(links=links)]
    model = dag.Model([dag.Prepare(), *screens, dag.Encode(), dag.Classify()])
    print(dag.cross_validate(model, cohort, folds=folds).headline[0])


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
