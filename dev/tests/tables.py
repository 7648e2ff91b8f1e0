"""Reading the tables that jobs write."""

import csv


def download_table(user, dataset):
    rows = csv.DictReader(user.datasets.download_dataset(dataset).decode().splitlines(), delimiter="\t")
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
