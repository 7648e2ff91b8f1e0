"""Reading the tables that jobs write."""

import csv


def rows_in(text):
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


def rows_of(path):
    return rows_in(path.read_text())


def accuracy(metrics):
    return next(float(row["value"]) for row in rows_of(metrics) if row["metric"] == "accuracy")


def download_table(user, dataset):
    rows = rows_in(user.datasets.download_dataset(dataset).decode())
    return [{column: number_or_text(cell) for column, cell in row.items()} for row in rows]


def number_or_text(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


def collected(user, collection):
    """The ids of a collection's datasets, by their names."""
    elements = user.dataset_collections.show_dataset_collection(collection)["elements"]
    return {element["element_identifier"]: element["object"]["id"] for element in elements}
