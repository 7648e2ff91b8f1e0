"""Columns of new samples' matrices, where no clinical table says which are samples."""

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="module")
def matrix():
    """Genes by Entrez id, and samples by surname."""
    values = np.random.default_rng(0).normal(8, 2, (200, 3))
    return pd.DataFrame(values, pd.RangeIndex(1, 201, name="id"), ["Brown", "Jones", "Smith"])


def samples(read, matrix):
    return list(read(expression=matrix.to_csv()).cohort.samples.index)


def test_a_few_surnames_are_not_taken_for_gene_symbols(read, matrix):
    assert samples(read, matrix) == ["Brown", "Jones", "Smith"]


@pytest.mark.parametrize(
    "titles",
    [
        ["Mean", "SD", "Min", "Max"],
        ["Average", "St. Dev."],
        ["rowSums"],
        ["Gene start (bp)", "Gene end (bp)", "Gene % GC content"],
        ["chromosome_name", "start_position", "end_position", "gc_content"],
    ],
)
def test_summaries_and_positions_are_not_samples(read, matrix, titles):
    extended = matrix.assign(**dict.fromkeys(titles, matrix.mean(axis=1)))
    assert samples(read, extended) == ["Brown", "Jones", "Smith"]


def test_initials_are_samples_where_nothing_is_summarised(read, matrix):
    assert samples(read, matrix.set_axis(["CV", "Max", "SD"], axis=1)) == ["CV", "Max", "SD"]
