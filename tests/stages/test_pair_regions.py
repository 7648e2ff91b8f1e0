import pandas as pd
import pytest
from deepautoglioma.cli.runner import run_stage
from deepautoglioma.errors import InputError
from deepautoglioma.store.result_file import read_result


@pytest.fixture(scope="module")
def pair(tmp_path_factory, test_data):
    """Runs pair with an annotation given as a frame, and returns the pairs and the result."""
    first = tmp_path_factory.mktemp("prepare")
    files = {name: test_data / f"{name}.tsv" for name in ("expression", "methylation", "clinical")}
    run_stage("prepare", files | {"label": "subtype"}, first)

    def run(annotation, **options):
        out, path = tmp_path_factory.mktemp("pair"), tmp_path_factory.mktemp("given") / "map.tsv"
        annotation.to_csv(path, sep="\t", index=False)
        given = {"cohort": first / "cohort.h5mu", "model": first / "model.zip", "annotation": path}
        run_stage("pair", given | options, out)
        return pd.read_table(out / "pair.tsv"), read_result(out / "result.zip")[0]

    return run


def test_cpgs_of_no_stated_region_are_not_promoters(pair, simulation):
    probe_map = simulation.annotation[["probe", "gene"]]
    pairs, result = pair(probe_map)
    assert pairs.empty
    assert "promoters cannot be told from gene bodies" in result.headline[0]
    with pytest.raises(InputError, match=r"map\.tsv does not say where"):
        pair(probe_map, average=True)


def test_a_list_of_promoters_serves_if_it_or_the_user_says_so(pair, simulation):
    expected, _ = pair(simulation.annotation)
    promoters = simulation.annotation[~simulation.annotation["region"].isin(["Body", "3'UTR"])]
    assert len(expected) > 100
    pd.testing.assert_frame_equal(pair(promoters[["probe", "gene"]], regions="unstated")[0], expected)
    pd.testing.assert_frame_equal(pair(promoters.assign(region="Promoter"))[0], expected)
