import gzip

import pytest
from deepautoglioma.commands import STAGES
from deepautoglioma.commands.values import resolve
from deepautoglioma.io.cohort.assemble import read_cohort
from deepautoglioma.io.tables import Tables
from deepautoglioma.source import Source


@pytest.fixture(scope="session")
def upload(tmp_path_factory):
    """Store text or bytes as Galaxy does: under a meaningless name, with the user's name beside it."""
    folder, numbers = tmp_path_factory.mktemp("uploads"), iter(range(10**9))

    def store(content, name="data.txt", packed=False):
        content = content.encode() if isinstance(content, str) else content
        path = folder / f"dataset_{next(numbers)}.dat"
        path.write_bytes(gzip.compress(content) if packed else content)
        return Source(path, name)

    return store


@pytest.fixture(scope="session")
def resolved(upload):
    """Options of prepare. Files are given by their content, and are named after their option."""

    def build(**given):
        for option in STAGES["prepare"].options:
            value = given.get(option.name)
            if option.kind in ("file", "files") and isinstance(value, str | bytes):
                given[option.name] = upload(value, f"{option.name}.txt")
        for name, content in given.get("omic", {}).items():
            if isinstance(content, str | bytes):
                given["omic"] = given["omic"] | {name: upload(content, f"{name}.txt")}
        return resolve(STAGES["prepare"], given)

    return build


@pytest.fixture(scope="session")
def options(resolved):
    return lambda **given: Tables.of(vars(resolved(**given)))


@pytest.fixture(scope="session")
def read(options):
    return lambda training=False, **given: read_cohort(options(**given), training)


@pytest.fixture(scope="session")
def values_of(read):
    """One omic as {sample: {feature: value}}, without missing values."""

    def values(omic="expression", /, **given):
        cohort = read(**given).cohort
        matrix = cohort.omics[omic]
        return {
            sample: {
                name: round(float(x), 4)
                for name, x in zip(matrix.features, matrix.values[row], strict=True)
                if x == x
            }
            for sample, row in zip(cohort.samples.index, matrix.rows, strict=True)
        }

    return values
