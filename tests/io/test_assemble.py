import numpy as np
import pandas as pd
import pytest
from deepautoglioma.errors import InputError

IDS = [f"P{at:02}" for at in range(12)]
GENES = [f"GENE{at}" for at in range(60)]
CPGS = [f"cg{at:08}" for at in range(60)]
LOGGED = np.random.default_rng(0).uniform(1, 14, (60, 12)).round(3)
BETAS = np.random.default_rng(1).uniform(0.02, 0.98, (60, 12)).round(3)
CLINICAL = "patient\tsubtype\tdays\tdead\n" + "".join(
    f"{name}\t{'AB'[at % 2]}\t{400 * at}\t{at % 3 > 0}\n" for at, name in enumerate(IDS)
)


def tsv(values, features=GENES, samples=IDS):
    return pd.DataFrame(values[:, : len(samples)], features, samples).to_csv(sep="\t")


def reasons(reading):
    return dict(zip(reading.samples["sample"], reading.samples["reason"], strict=True))


def test_only_the_chosen_tissue_and_the_first_aliquot_are_used(read, values_of):
    names = [
        "TCGA-AB-0001-11A",
        "TCGA-AB-0001-01B",
        "TCGA-AB-0001-01A",
        "TCGA-AB-0001-02A",
        "TCGA-AB-0002-11",
    ]
    matrix = tsv(np.array([[1, 2, 3, 4, 5]]), ["TP53"], names)
    normals = {"TCGA-AB-0001-11": {"TP53": 1}, "TCGA-AB-0002-11": {"TP53": 5}}
    assert values_of(expression=matrix) == {"TCGA-AB-0001": {"TP53": 3}} | normals
    assert values_of(expression=matrix, tissue="recurrent") == {"TCGA-AB-0001": {"TP53": 4}} | normals
    assert reasons(read(expression=matrix)) == {
        "TCGA-AB-0001": "has expression",
        "TCGA-AB-0001-01B": "a replicate of TCGA-AB-0001-01A",
        "TCGA-AB-0001-02A": "recurrent tissue, not primary",
        "TCGA-AB-0001-11": "has expression",
        "TCGA-AB-0002-11": "has expression",
    }


def test_ids_stay_as_typed_but_r_s_spelling_is_undone(read):
    matrix = tsv(LOGGED, samples=["007", "7", "X12.b"])
    cohort = read(expression=matrix, clinical="id\ty\n007\ta\n7\tb\n12-B\tc\n", label="y").cohort
    assert cohort.samples["label"].to_dict() == {"007": "a", "12-B": "c", "7": "b"}


def test_order_in_the_file_does_not_matter(read):
    shuffled = tsv(LOGGED[::-1, ::-1], GENES[::-1], IDS[::-1])
    first, second = (read(expression=text).cohort.omics["expression"] for text in (tsv(LOGGED), shuffled))
    assert list(first.features) == list(second.features) == sorted(GENES)
    np.testing.assert_array_equal(first.values, second.values)


def test_every_sample_is_accounted_for_in_training(read):
    clinical = (
        CLINICAL.replace("P00\tA", "P00\t").replace("\t400\t", "\t-4\t") + "P12\tA\t1\t1\nP13\tA\t1\t1\n"
    )
    reading = read(
        True,
        expression=tsv(np.c_[LOGGED, LOGGED], samples=[*IDS, "P12", "stranger"]),
        methylation=tsv(BETAS, CPGS),
        clinical=clinical,
        label="subtype",
        time="days",
        event="dead",
    )
    assert {
        name: why for name, why in reasons(reading).items() if why != "has expression and methylation"
    } == {
        "P00": "no label",
        "P12": "has expression only",
        "P13": "no expression or methylation data",
        "stranger": "not in the clinical table",
    }
    assert reading.cohort.complete.sum() == 11
    assert reading.cohort.samples.loc["P01", ["time", "event"]].isna().all()
    assert any("a negative time" in note and "P01" in note for note in reading.remarks.notes)


def test_prognosis_keeps_zero_times_and_drops_negative_ones(read):
    clinical = CLINICAL.replace("\t400\t", "\t-4\t")
    reading = read(True, expression=tsv(LOGGED), clinical=clinical, time="days", event="dead")
    assert reading.cohort.samples.loc["P00", "time"] == 0
    assert reasons(reading)["P01"] == "no usable survival: a negative time"


def test_new_samples_need_no_outcome_but_obey_a_choice(read):
    given = {
        "expression": tsv(LOGGED),
        "clinical": "id\ttype\ty\nP00\tPrimary\t\nP01\tRecurrent\tA\n",
        "label": "y",
    }
    everyone = read(**given)
    assert len(everyone.cohort) == 12
    assert "Recurrent" in everyone.remarks.warnings[0]
    assert list(read(**given, keep="type=primary").cohort.samples.index) == ["P00"]


def test_a_sample_sheet_names_gdc_s_files(values_of, upload):
    sheet = "File ID\tFile Name\tSample ID\nx\t5f1c.level3betas.txt\tTCGA-AB-0001-01A\n"
    betas = [upload("cg00000001\t0.5\n", "downloads/5f1c.level3betas.txt")]
    assert values_of("methylation", methylation=betas, sample_sheet=sheet) == {
        "TCGA-AB-0001": {"cg00000001": 0.5}
    }


def test_features_are_named_merged_and_accounted_for(read, values_of):
    names = ["TP53|7157", "ENSG00000146648.19", "1_at", "2_at", "3_at", "4_at", "1-Mar", "XIST"]
    given = {
        "expression": tsv(np.arange(1, 9)[:, None], names, ["s"]),
        "feature_map": "id\tsymbol\nENSG00000146648\tEGFR\n1_at\tNF1\n2_at\tNF1\n3_at\tA /// B\n",
        "exclude_features": "xist\n",
    }
    assert values_of(**given) == {"s": {"EGFR": 2, "NF1": 4, "TP53": 1}}
    reading = read(**given)
    used = dict(zip(reading.features["original"], reading.features["used"], strict=True))
    assert used == {name: at < 4 for at, name in enumerate(names)}
    assert "Excel" in reading.remarks.warnings[0]


def test_epic_v2_replicates_are_averaged(values_of):
    matrix = (
        "probe\ts\ncg00000001_TC21\t0.2\ncg00000001_TC22\t0.4\ncg00000001_BC11\tNA\ncg00000002_BC11\t0.9\n"
    )
    assert values_of("methylation", methylation=matrix) == {"s": {"cg00000001": 0.3, "cg00000002": 0.9}}


def test_each_sample_is_brought_to_the_scale_on_its_own(read):
    expression, methylation = LOGGED.copy(), BETAS.copy()
    expression[:, 0] = 2 ** LOGGED[:, 0] - 1
    methylation[:, 1], methylation[:, 2] = np.log2(BETAS[:, 1] / (1 - BETAS[:, 1])), 100 * BETAS[:, 2]
    twins = [*GENES[:-1], GENES[0]]
    clean = read(expression=tsv(LOGGED, twins), methylation=tsv(BETAS, CPGS))
    mixed = read(expression=tsv(expression, twins), methylation=tsv(methylation, CPGS))
    for name, omic in clean.cohort.omics.items():
        np.testing.assert_allclose(mixed.cohort.omics[name].values, omic.values, rtol=1e-5)
    assert (mixed.samples["note"] != "").tolist() == [True] * 3 + [False] * 9


def test_z_scores_are_refused_for_new_samples_but_noise_is_not(read):
    scores = ((LOGGED.T - LOGGED.mean(axis=1)) / LOGGED.std(axis=1, ddof=1)).T.round(3)
    with pytest.raises(InputError, match="z-scores"):
        read(expression=tsv(scores))
    assert len(read(expression=tsv(np.random.default_rng(0).normal(size=(60, 12)))).cohort) == 12
    assert (
        "centred"
        in read(True, expression=tsv(scores), clinical=CLINICAL, label="subtype").remarks.warnings[0]
    )


def with_value(values, value):
    values = values.copy()
    values[3, 2] = value
    return values


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"expression": tsv(BETAS, CPGS)}, "expression.txt.*swapped"),
        ({"expression": tsv(BETAS)}, "expression.txt.*swapped"),
        ({"methylation": tsv(LOGGED)}, "methylation.txt.*swapped"),
        (
            {"methylation": tsv(with_value(BETAS, 1.7), CPGS)},
            "'P02', feature 'cg00000003': 1.7 is impossible",
        ),
        ({"methylation": tsv(with_value(BETAS, -0.3), CPGS)}, "-0.3 is impossible"),
        ({"expression": tsv(with_value(LOGGED, -999))}, "'P02', feature 'GENE3': -999 is impossible"),
        ({"expression": tsv(with_value(LOGGED, 9999))}, "9999 is impossible"),
        ({"expression": tsv(with_value(2**LOGGED, -5))}, "-5 is impossible"),
        ({"expression": tsv(with_value(LOGGED, np.inf))}, "inf is impossible"),
        ({"expression": tsv(LOGGED, samples=["P00", "P00"])}, "'P00' appears twice"),
        ({"clinical": CLINICAL.replace("P", "Q")}, "no patient in common.*'P00'.*'Q00'"),
        ({"clinical": CLINICAL.replace("\tB", "\tA")}, "only one class, 'A'"),
        ({"clinical": CLINICAL.replace("P00\tA", "P00\tC")}, "'C' has 1.*--classes. They are: A,B"),
        ({"label": "Subtypes"}, "no column 'Subtypes'.*'patient', 'subtype'"),
        ({"clinical": None}, "clinical table is missing"),
        ({"expression": None}, "nothing to read"),
    ],
)
def test_mistakes_in_training_data(read, change, message):
    with pytest.raises(InputError, match=message):
        read(True, **{"expression": tsv(LOGGED), "clinical": CLINICAL, "label": "subtype"} | change)


@pytest.mark.parametrize(
    "option",
    [
        {"time_unit": "months"},
        {"event_value": "2"},
        {"tissue": "recurrent"},
        {"sample_sheet": "old,new\nA,B\nC,D\n"},
        {"exclude_features": "TP53\nEGFR\n"},
        {"feature_map": "probe,gene\n1,A\n"},
    ],
)
def test_an_option_with_nothing_to_act_on_is_reported(read, option):
    methylation = "probe,S1\ncg00000001,0.2\ncg00000002,0.7\n"
    assert not read(methylation=methylation).remarks.warnings
    (warning,) = read(methylation=methylation, **option).remarks.warnings
    assert warning.startswith(f"--{next(iter(option)).replace('_', '-')} had no effect")
