"""Every kind of figure, with long names, many classes and many omics: no label touches another or an edge."""

import inspect
import pkgutil
from importlib import import_module
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import figures
from deepautoglioma.figures import (
    batches,
    calls,
    comparison,
    contributions,
    covariates,
    discovery,
    drivers,
    enrichment,
    latent,
    markers,
    quality,
    risk_score,
    scores,
    screens,
    style,
    survival,
    survival_calibration,
    within,
)
from deepautoglioma.figures.labels import feature_label
from deepautoglioma.figures.panel import lay_out
from deepautoglioma.stats.survival import log_rank
from deepautoglioma.stats.survival_groups import survival_groups
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

N = 120
rng = np.random.default_rng(0)


def long_names(count, stem="Oligodendroglioma, IDH-MUTANT AND 1p/19q-CODELETED, CNS WHO grade"):
    return [f"{stem} {number}" for number in range(count - 1)] + ["少突胶质细胞瘤"]


def table(rows, **columns):
    """A column that is given as a pair of numbers is drawn from that range."""
    return pd.DataFrame(
        {k: rng.uniform(*v, rows) if isinstance(v, tuple) else v for k, v in columns.items()}, range(rows)
    )


def ranges(rows, *names):
    ends = {"": (0.6, 0.7), "_low": (0.1, 0.5), "_high": (0.8, 0.9)}
    return table(rows, **{name + end: span for name in names for end, span in ends.items()})


CLASSES, OMICS = long_names(12), long_names(8, "WHOLE-GENOME measurement of chromatin marks")
FEATURES, SETS = (
    long_names(24, "ENSG00000146648.WWWW.MMMM"),
    long_names(20, "GOBP_POSITIVE_REGULATION_OF_" * 4),
)
LABELS, X = np.resize(np.array(CLASSES, object), N), rng.normal(size=(N, 6)) * 12345
FOUND = [f"S{number:02}" for number in range(1, 11)]
SUBTYPES, OVERLAPS = np.resize(FOUND, N), pd.DataFrame(rng.random((20, 10)), columns=FOUND)
CHOICE = table(
    14,
    k=range(2, 16),
    chosen=np.arange(14) == 3,
    **dict.fromkeys(["silhouette", "calinski_harabasz", "stability", "separation", "ambiguous"], (0, 1)),
)
TESTS = table(
    24, feature=FEATURES, gene="HOXA-AS3;HOXA3;MIR196B", omic=OMICS * 3, subtype=CLASSES * 2, fdr=(0, 1e-200)
)
ENRICHED = table(20, gene_set=SETS, p=(0, 1e-9), fdr=0.01, overlap=1234, size=1999, effect=(-1, 1))


def curves():
    outcome = rng.exponential(900, 12_000), rng.random(12_000) < 0.6, np.resize(LABELS, 12_000)
    survival.survival_picture(
        survival_groups(*outcome, CLASSES), style.colours(CLASSES), log_rank(*outcome), ""
    )


def quality_checks():
    samples = pd.DataFrame({"label": LABELS}, long_names(N, "TCGA-02-0001-01C-01R-0177-01"))
    checked = {"samples": np.arange(N), "outlier": np.arange(N) < 7, "mismatch": np.arange(N) < 7}
    checked = SimpleNamespace(
        scores=X,
        variance=[0.3, 0.1],
        neighbour_correlation=rng.uniform(0.99, 0.991, N),
        distance=rng.random(N),
        **checked,
    )
    cohort = SimpleNamespace(samples=samples, complete=np.arange(N) > 5)
    quality.quality_pictures(
        cohort, dict.fromkeys(OMICS[:3], checked), {tuple(OMICS[:2]): checked, tuple(OMICS[-2:]): None}
    )


def heat_map():
    z = pd.DataFrame(rng.normal(size=(5, N)), [feature_label(name, "HOXA3") for name in FEATURES[:5]])
    clinical = pd.DataFrame(
        {name: np.resize(np.array([*CLASSES[-6:], np.nan], object), N) for name in OMICS[:4]}
    ).assign(age=X[:, 0])
    return markers.heat_map(dict.fromkeys(OMICS, z), LABELS, CLASSES, clinical)


def volcano():
    features = pd.concat([TESTS] * 12, ignore_index=True).assign(p=0.0, passed=True)
    return screens.volcano(
        features, table(len(features), x=(-1e-3, 1e-3))["x"], "Most distinct subtype less the rest"
    )


def forest():
    terms = table(12, model=["subtype", "clinical + subtype"] * 6, variable=OMICS[0], level=CLASSES, note="")
    return covariates.forest(terms.assign(hazard_ratio=123.4, low=1.234e-5, high=12345.6, p=1.2e-100), OMICS)


def clinical_models():
    names = ["clinical", *(f"clinical + {name}" for name in OMICS)]
    models = ranges(9, "gain").assign(model=names, c_index=0.7, low=0.6, high=0.8)
    return covariates.comparison(models, "clinical")


def methylation_states():
    mixtures = SimpleNamespace(log_density=lambda betas: np.zeros((6, 3, betas.shape[1])), n_states=[3] * 6)
    return drivers.states(FEATURES[:6], rng.random((N, 6)), mixtures, LABELS, CLASSES)


def driver_genes():
    genes = table(24, gene=FEATURES, spearman_r=(-1, 0), beta_gap=(0, 1), driver=np.arange(24) < 9)
    return drivers.overview(genes, -0.3, rng.random((N, 6)), X, LABELS, CLASSES)


def confusion(classes):
    probabilities = pd.DataFrame(rng.random((N, len(classes))), columns=classes)
    return scores.confusion_and_roc(pd.Series(np.resize(classes, N)), probabilities)


def survival_at_times():
    rows = table(
        16,
        years=np.repeat([1, 2, 3, 5], 4),
        group=[survival_calibration.EVERYONE, *"abc"] * 4,
        low=0.1,
        high=0.9,
    )
    return survival_calibration.predicted_and_observed(rows.assign(predicted=0.5, observed=0.4))


def models_compared():
    gaps = ranges(7, "difference").assign(p=1.2e-100).set_axis(OMICS[1:])
    folds = pd.DataFrame(rng.random((10, 8)), columns=OMICS)
    return comparison.comparison(folds, gaps, dict(zip(OMICS, CLASSES, strict=False)), "Balanced accuracy")


CASES = {
    "batches.before_and_after": lambda: batches.before_and_after(
        OMICS[0], {"before correction": X[:, :2], "after correction": X[:, 2:4]}, pd.Series(LABELS)
    ),
    "calls.overview": lambda: calls.overview(
        table(N, subtype=LABELS, called="yes", probability=(0, 1)), CLASSES, 0.8
    ),
    "calls.probabilities_of_one": lambda: calls.probabilities_of_one(dict.fromkeys(CLASSES, 0.999), 0.8),
    "calls.survival_of_one": lambda: calls.survival_of_one(
        np.arange(9), *rng.random((2, 9)), "training patient"
    ),
    "comparison.comparison": models_compared,
    "contributions.contributions": lambda: contributions.contributions(
        ranges(8, "alone", "gain").assign(omic=OMICS, weight=0.5, weight_min=0, weight_max=1),
        "Balanced accuracy",
    ),
    "covariates.comparison": clinical_models,
    "covariates.forest": forest,
    "discovery.consensus": lambda: discovery.consensus(X, SUBTYPES, rng.random((N, N)), FOUND),
    "discovery.evidence": lambda: discovery.evidence(CHOICE, OVERLAPS, rng.random(50), 9, {"stability": 0.7}),
    "drivers.overview": driver_genes,
    "drivers.states": methylation_states,
    "enrichment.bars": lambda: enrichment.bars(ENRICHED, 0.05),
    "enrichment.effects": lambda: enrichment.effects(ENRICHED.assign(ranking=np.resize(CLASSES, 20))),
    "enrichment.network": lambda: enrichment.network(
        ENRICHED,
        pd.DataFrame(combinations(SETS[:14], 2), columns=["gene_set", "other_set"]).assign(jaccard=0.5),
    ),
    "latent.clustering": lambda: latent.clustering(X, SUBTYPES, CHOICE, OVERLAPS),
    "latent.encoding": lambda: latent.encoding(X, LABELS, rng.random(1500), *[dict.fromkeys(OMICS, 1.0)] * 2),
    "markers.heat_map": heat_map,
    "quality.quality_pictures": quality_checks,
    "risk_score.features": lambda: risk_score.features(
        TESTS.join(table(24, weight=(0, 0.1), correlation=(-1, 1), share=0.5, same_direction=1))
    ),
    "scores.calibration": lambda: scores.calibration(rng.random(N) < 0.8, rng.random(N)),
    "scores.confusion_and_roc": lambda: confusion(CLASSES),
    "scores.confusion_and_roc side by side": lambda: confusion(long_names(5, "OLIGODENDROGLIOMA G")),
    "scores.confusion_and_roc of one class": lambda: confusion(["IDHwt"]),
    "screens.box_plots": lambda: screens.box_plots(TESTS[:3], list(X.T), LABELS, CLASSES),
    "screens.promoter_pairs": lambda: screens.promoter_pairs(
        rng.random(N), table(N, expression=(0, 9), methylation=(0, 1)), SETS[0]
    ),
    "screens.volcano": volcano,
    "survival.survival_picture": curves,
    "survival_calibration.predicted_and_observed": survival_at_times,
    "within.maps_by_class": lambda: within.maps_by_class(dict.fromkeys(CLASSES[:4], (X, SUBTYPES))),
    "within.scores_by_class": lambda: within.scores_by_class(
        ranges(12, "risk", "subtypes").assign(deaths=1234, **{"class": CLASSES})
    ),
}


def labels_of(figure):
    texts = [*figure.texts]
    for ax in filter(lambda ax: ax.get_visible(), figure.axes):
        texts += [ax.title, *ax.texts, *(ax.get_legend().texts if ax.get_legend() else ())]
    return [text for text in texts if text.get_visible() and text.get_text()]


def outline(text):
    """A label's box, less a pixel. Slanted labels are turned level, so as to be compared with each other."""
    slant = text.get_rotation() % 90
    if not slant:
        return slant, text.get_window_extent().padded(-1)
    anchor = text.get_transform().transform(text.get_position()) @ [1, 1j]
    turned = anchor * np.exp(-1j * np.radians(slant)) - anchor
    text.set_rotation(0)
    box = text.get_window_extent().padded(-1).translated(turned.real, turned.imag)
    text.set_rotation(slant)
    return slant, box


@style.styled
def faults(figure):
    lay_out(figure)
    labels = [(text.get_text(), text.get_window_extent(), *outline(text)) for text in labels_of(figure)]
    found = [f"{text.get_text()!r} is too small" for text in labels_of(figure) if text.get_fontsize() < 5]
    found += [
        f"{name!r} is cut off"
        for name, box, *_ in labels
        if Bbox.union([box, figure.bbox]).bounds != figure.bbox.bounds
    ]
    for (first, one, slant, tight), (second, other, other_slant, other_tight) in combinations(labels, 2):
        if tight.overlaps(other_tight) if slant == other_slant else one.overlaps(other):
            found.append(f"{first!r} overprints {second!r}")
    return found


@pytest.mark.parametrize("case", CASES)
def test_no_label_overprints_another_or_is_cut_off(case, monkeypatch):
    drawn = []
    monkeypatch.setattr(style, "picture", lambda figure, caption: drawn.append(figure))
    figure = CASES[case]() or drawn[0]
    assert faults(figure) == []


def test_the_check_sees_labels_that_overprint_or_are_cut_off():
    figure = style.empty_figure(1)
    for x, text in ((0.5, "one"), (0.51, "two"), (0.99, "three")):
        figure.text(x, 0.5, text)
    figure.set_layout_engine(None)
    assert faults(figure) == ["'three' is cut off", "'one' overprints 'two'"]


def test_every_kind_of_figure_is_among_the_cases():
    for name in {module.name for module in pkgutil.iter_modules(figures.__path__)} - {"style"}:
        for title, function in inspect.getmembers(
            import_module(f"{figures.__name__}.{name}"), inspect.isfunction
        ):
            if inspect.signature(function).return_annotation is Figure:
                assert f"{name}.{title}" in CASES
