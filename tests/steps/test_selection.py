from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import Differential, InputError, Model, Pair, Prepare, Survival
from deepautoglioma.cohort import Cohort, Omic
from deepautoglioma.simulate import simulate
from deepautoglioma.steps.pair import PROMOTER, promoter_links
from deepautoglioma.steps.panel import Panel
from deepautoglioma.steps.selection import choose, passed_everywhere


def state_after(cohort, *steps):
    return Model([Prepare(), *steps]).fit(cohort).apply(cohort)


def tiny(omic, columns, labels=None):
    values = np.array(list(columns.values()), np.float32).T.copy()
    samples = pd.DataFrame({"patient": [f"p{i}" for i in range(len(values))], "label": labels})
    return Cohort(samples, {omic: Omic(values, pd.Index(list(columns)), np.arange(len(values)))})


def test_prepare_drops_features_with_a_reason():
    columns = {
        "fine": range(10),
        "off": [0] * 9 + [5],
        "flat": [4] * 10,
        "gappy": [np.nan] * 3 + list(range(7)),
    }
    dropped = Model([Prepare()]).fit(tiny("expression", columns)).get("prepare").dropped("expression")
    assert dropped.to_dict() == {
        "off": "not expressed",
        "flat": "constant",
        "gappy": "missing in too many samples",
    }


@pytest.mark.parametrize(
    ("test", "expected"),
    [("anova", ["marker"]), ("z-per-feature", ["marker"]), ("z-across-features", ["high"])],
)
def test_the_readings_of_the_z_rule_pick_different_features(test, expected):
    wobble = np.tile([0.01, -0.01], 6)
    columns = {f"plain{i}": 0.3 + wobble for i in range(6)} | {"high": 0.95 + wobble}
    columns["marker"] = np.repeat([0.3, 0.3, 0.45], 4) + wobble
    state = state_after(tiny("methylation", columns, np.repeat(list("abc"), 4)), Differential(test=test))
    assert state.inputs["methylation"].features[passed_everywhere(state, "methylation")].tolist() == expected


def test_without_signal_the_choice_is_blind_to_the_outcomes():
    cohort = simulate(60, 800, 800, signal=0, seed=1).cohort
    blind = choose(state_after(cohort), "ranked", 50, None)
    np.testing.assert_equal(
        choose(state_after(cohort, Differential(), Survival()), "ranked", 50, None), blind
    )


def test_ranking_keeps_more_markers_than_variance_alone(simulation):
    state = state_after(simulation.cohort, Differential())
    passed = passed_everywhere(state, "expression")
    ranked, blind = (choose(s, "ranked", 40, None)["expression"] for s in (state, replace(state, screens={})))
    assert len(ranked) == 40
    assert passed[ranked].sum() > passed[blind].sum()


def test_strict_selection_keeps_only_pairs_that_passed_everything(simulation):
    cohort = simulation.cohort
    state = state_after(
        cohort, Differential(), Survival(), Pair(links=promoter_links(simulation.annotation, cohort))
    )
    chosen, annotation = choose(state, "strict", 1, None), simulation.annotation
    genes, cpgs = (set(state.inputs[omic].features[columns]) for omic, columns in chosen.items())
    promoters = annotation[annotation["probe"].isin(cpgs) & annotation["region"].isin(PROMOTER)]
    assert genes
    assert genes <= set(promoters["gene"])
    assert all(passed_everywhere(state, omic)[columns].all() for omic, columns in chosen.items())


def test_an_empty_strict_selection_names_the_stage(cohort):
    with pytest.raises(InputError, match="the survival stage left no"):
        choose(state_after(cohort, Differential(), Survival(alpha=0)), "strict", 1, None)


def test_promoter_means_do_not_move_when_a_cpg_is_missing():
    swing = np.linspace(-0.05, 0.05, 10)
    cohort = tiny("methylation", {"cg1": 0.1 + swing, "cg2": 0.9 + swing, "cg3": 0.3 - swing})
    annotation = pd.DataFrame(
        {"probe": ["cg1", "cg2", "cg3"], "gene": "G", "region": ["TSS200", "TSS1500", "Body"]}
    )
    model = Model([Prepare(), Pair(links=promoter_links(annotation, cohort), average=True)]).fit(cohort)
    for seen in (cohort, tiny("methylation", {"cg2": 0.9 + swing})):
        np.testing.assert_allclose(
            model.apply(seen).inputs["methylation"].values[:, 0], 0.5 + swing, atol=1e-6
        )


def test_robust_scaling_uses_the_middle_four_of_the_known_values():
    values = np.random.default_rng(0).random((11, 30))
    values[np.triu_indices(2, 5, 30)] = values[5, ::2] = np.nan
    cohort = tiny("methylation", {f"cg{number}": column for number, column in enumerate(values.T)})
    state = Model([Prepare(scaling="robust", max_missing=0.5)]).fit(cohort).apply(cohort)
    panel = Panel.fit(state, {"methylation": np.arange(30)}, rank=2)
    for column, centre, scale in zip(
        values.T, panel.centre["methylation"], panel.scale["methylation"], strict=True
    ):
        known = column[~np.isnan(column)]
        first = round((len(known) - 4) / 2)
        middle = slice(first, first + 4)
        assert centre == pytest.approx(np.sort(known)[middle].mean(), rel=1e-5)
        assert scale == pytest.approx(1.4826 * np.sort(np.abs(known - centre))[middle].mean(), rel=1e-4)
