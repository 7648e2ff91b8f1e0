import pandas as pd
import pytest
from deepautoglioma import InputError
from deepautoglioma.cli.runner import run_stage
from deepautoglioma.store.result_file import read_result


@pytest.fixture(scope="module")
def fit(test_data, tmp_path_factory):
    def run(*stages, **options):
        top = tmp_path_factory.mktemp("fitted")
        tables = {name: test_data / f"{name}.tsv" for name in ("expression", "methylation", "clinical")}
        run_stage("prepare", tables | options, top / "prepare")
        files = {"cohort": top / "prepare/cohort.h5mu", "model": top / "prepare/model.zip"}
        settings = {"pair": {"annotation": test_data / "annotation.tsv"}, "encode": {"method": "pca"}}
        for stage in stages:
            run_stage(stage, files | settings.get(stage, {}), top / stage)
            files["model"] = top / stage / "model.zip"
        return files

    return run


@pytest.fixture(scope="module")
def known(fit):
    return fit("pair", label="subtype")


@pytest.fixture
def enrich(test_data, tmp_path):
    """Adds a set for the genes that were planted as high, and as low, in each subtype."""
    truth = pd.read_csv(test_data / "truth.tsv", sep="\t").query("omic == 'expression' and role == 'marker'")
    planted = truth.groupby(["subtype", "direction"])["feature"]
    lines = ["\t".join([f"{subtype} {way}", "", *genes]) for (subtype, way), genes in planted]
    (sets := tmp_path / "planted.gmt").write_text("\n".join(lines))

    def run(files, **options):
        given = files | {"gene_sets": [test_data / "gene-sets.gmt", sets], "min_size": 3} | options
        run_stage("enrich", given, out := tmp_path / "out")
        assert all((out / name).exists() for name in ("enrich.png", "network.png", "enrichment.tsv"))
        return pd.read_csv(out / "pathways.tsv", sep="\t"), read_result(out / "result.zip")[0]

    return run


def test_each_subtype_is_led_by_its_planted_sets_each_way(enrich, known):
    table, result = enrich(known)
    first = table.groupby(["ranking", "direction"]).head(1).query("fdr < 0.05")
    assert first["ranking"].nunique() == 3 and set(first["direction"]) == {"up", "down"}
    assert (first["gene_set"] == first["ranking"] + " " + first["direction"]).sum() >= 3
    assert set(table["test"]) == {"valid"} and "fdr" in result.tables["leading-pathways"].frame
    assert "genes of expression" in result.summary[0]


def test_cpgs_are_ranked_by_their_genes(enrich, known):
    table, _ = enrich(known, ranked_omic="methylation")
    assert set(table["omic"]) == {"methylation"} and table["genes"].str.startswith("SIM").all()
    with pytest.raises(InputError, match="There is no protein data"):
        enrich(known, ranked_omic="protein")


def test_what_the_data_made_is_descriptive(enrich, fit):
    table, result = enrich(fit("encode", "cluster", time="os_days", event="os_event"), fdr=0.5)
    assert {"S1", "S2", "risk score"} <= set(table["ranking"]) and set(table["test"]) == {"descriptive"}
    assert "is no evidence" in result.summary[1] and "fdr" not in result.tables["leading-pathways"].frame


@pytest.mark.parametrize(("preset", "opening"), [("default", "Tested: the whole"), ("paper-gbm", "The list")])
def test_with_a_list_too_the_preset_says_which_leads(enrich, fit, preset, opening):
    files = fit("differential", label="subtype", preset=preset)
    table, result = enrich(files, genes=files["model"].with_name("genes.tsv"))
    assert len(table) and result.summary[0].startswith(opening)
    assert "those that differ between the subtypes" in " ".join(result.summary)


def test_with_nothing_to_rank_it_says_why(enrich, fit, known):
    assert (
        "needs a risk score, or two subtypes" in enrich(fit(time="os_days", event="os_event"))[1].summary[0]
    )
    assert "Add a broad collection" in enrich(known, min_size=400)[1].summary[0]
