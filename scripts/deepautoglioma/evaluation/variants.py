"""Baselines and ablations: unfitted copies of the user's model, with steps changed or left out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from deepautoglioma.evaluation.records import PIPELINE, POOLED
from deepautoglioma.model import Model
from deepautoglioma.steps.base import Step
from deepautoglioma.steps.chain import GIVE_RESULTS

MAJORITY, CLINICAL, SHUFFLED = "majority", "clinical", "shuffled"
NO_NETWORK = "no-network"
NO_CLINICAL, OWN_CLINICAL = "no-clinical-features", "clinical-features"
SIMPLE_MODELS = ("ridge", "forest", "ridge-cox")
NETWORK_CLASSIFIERS = ("cnn", "ann")
RANDOM_DRAWS = 10
ONLY = "-only"
"""Follows an omic's name, for the model that is refitted on that omic alone."""
TITLES = {
    PIPELINE: "your model",
    POOLED: "your model held to one number of subtypes",
    MAJORITY: "commonest subtype",
    NO_NETWORK: "your model without its networks",
    "ridge": "ridge logistic regression",
    "forest": "random forest",
    "ridge-cox": "ridge Cox regression",
    CLINICAL: "clinical variables alone",
    NO_CLINICAL: "your model without its clinical features",
    OWN_CLINICAL: "your model’s clinical features alone",
    "cnn": "CNN",
    "ann": "ANN",
    "random-features": f"random features ({RANDOM_DRAWS} draws)",
    "all-features": "all features",
    SHUFFLED: "shuffled outcomes",
    "autoencoder": "your model with an autoencoder",
    "pca": "your model with PCA",
    "icluster": "your model with iCluster",
}


@dataclass(frozen=True)
class Variant:
    """A model to compare the user's with.

    Attributes
    ----------
    name : str
        A key of `TITLES`, or an omic and `ONLY`.
    recipe : Model
        The steps and settings to fit.
    draw : int, default 0
        Numbers the repeats of a random baseline from 1; each gets its own random numbers.
    omic : str, default ""
        If given, only patients who have this omic are scored.
    """

    name: str
    recipe: Model
    draw: int = 0
    omic: str = ""


def title_of(name: str) -> str:
    """Return what reports call a model.

    Parameters
    ----------
    name : str
        Its name in metrics.tsv.
    """
    return TITLES.get(name) or f"refitted on {name.removesuffix(ONLY)} alone"


def omics_read(model: Model) -> list[str]:
    """Name the omics behind a fitted model's main score. A classifier may read fewer than were prepared.

    Parameters
    ----------
    model : Model
    """
    step = model.get(_scored_role(model))
    return list(((step and step.panel_) or model.get("encode").panel_).columns)


def clinical_features(model: Model) -> list[str]:
    """Name the clinical columns behind a model's main score.

    Parameters
    ----------
    model : Model
    """
    step = model.get(_scored_role(model))
    return list(step.clinical_features) if step else []


def omic_weights(model: Model) -> dict[str, float]:
    """Return the weight that a fitted model learnt for each omic; empty if its score rests on none.

    Parameters
    ----------
    model : Model
    """
    encode = model.get("encode")
    return encode.omic_weights_ if _reads_latent(model) and encode.encoder.on_axes else {}


def default_comparisons(model: Model) -> list[str]:
    """Return the comparisons made unasked: "encoders" if a prognosis model reads latent features.

    Parameters
    ----------
    model : Model
    """
    return ["encoders"] if model.task == "prognosis" and _reads_latent(model) else []


def without_recognition(model: Model) -> Model:
    """Return the model without its `recognise` step, which changes no likeliest subtype or risk.

    Parameters
    ----------
    model : Model
    """
    return replace(model, steps=[step for step in model.steps if step.role != "recognise"])


def without_networks(model: Model) -> Variant | None:
    """Return the model with PCA for its autoencoder, and with the linear classifiers but no CNN or ANN.

    Parameters
    ----------
    model : Model

    Returns
    -------
    Variant or None
        None if no network shapes the model's answers. For prognosis without a network classifier it is
        named "pca", and stands for that comparison of encoders too.
    """
    classify, plain, name = model.get("classify"), model, "pca" if model.task == "prognosis" else NO_NETWORK
    if _reads_latent(model) and model.get("encode").method == "autoencoder":
        plain = plain.edit("encode", method="pca")
    if classify and classify.method in NETWORK_CLASSIFIERS:
        plain, name = plain.edit("classify", method="linear"), NO_NETWORK
    return None if plain is model else Variant(name, plain)


def why_inapplicable(model: Model, comparison: str) -> str:
    """Return the reason why a comparison does not apply to a model; "" if it does.

    Parameters
    ----------
    model : Model
        Fitted.
    comparison : str
        One of `commands.evaluation.COMPARISONS`.
    """
    if comparison == SHUFFLED:
        return ""
    if comparison == "single-omics":
        return "it was trained on one omic" if len(model.get("prepare").omics_) < 2 else ""
    if model.get("encode") is None:
        return "it has no encode step"
    if comparison == "classifiers":
        return "" if model.get("classify") else "it has no classifier"
    return "" if _reads_latent(model) else "it does not read the latent features"


def variants(fitted: Model, comparisons: list[str]) -> Iterator[Variant]:
    """Yield the baselines that read the omics, then the models of the chosen comparisons.

    Parameters
    ----------
    fitted : Model
        One fold's model.
    comparisons : list of str
        Names from `COMPARISONS` that apply to the model.
    """
    fitted = without_recognition(fitted)
    if plain := without_networks(fitted):
        yield plain
    if clinical_features(fitted):
        yield Variant(NO_CLINICAL, fitted.edit(_scored_role(fitted), clinical_features=()))
    yield from _simple_models(fitted)
    for comparison in comparisons:
        yield from (other for other in _compared(fitted, comparison) if not plain or other.name != plain.name)


def _scored_role(model: Model) -> str:
    return "classify" if model.task == "classification" else "risk"


def _reads_latent(model: Model) -> bool:
    return any("encode" in step.reads() for step in model.steps if step.role in GIVE_RESULTS)


def _simple_models(fitted: Model) -> Iterator[Variant]:
    clinical = clinical_features(fitted)
    if fitted.task == "prognosis":
        times = fitted.get("risk").times if fitted.get("risk") else None
        simple = fitted.step_from_preset("risk", source="features", times=times, clinical_features=clinical)
        yield Variant("ridge-cox", _unencoded(fitted, simple))
        return
    own = fitted.get("classify")
    for method in ("ridge", "forest"):
        if method != own.method:
            simple = fitted.step_from_preset(
                "classify", method=method, threshold=own.threshold, clinical_features=clinical
            )
            yield Variant(method, _unencoded(fitted, simple))


def _compared(fitted: Model, comparison: str) -> Iterator[Variant]:
    match comparison:
        case "classifiers":
            yield from _other_methods(fitted, "classify", NETWORK_CLASSIFIERS)
        case "encoders":
            yield from _other_methods(fitted, "encode", ("autoencoder", "pca", "icluster"))
        case "single-omics":
            for omic in fitted.get("prepare").omics_:
                alone = fitted.edit("prepare", omics=omic)
                alone = alone.edit("classify", omics="all") if alone.get("classify") else alone
                yield Variant(omic + ONLY, alone, omic=omic)
        case "all-features":
            yield Variant(comparison, fitted.edit("encode", selection="all"))
        case "random-features":
            encode = fitted.get("encode")
            sizes = [len(columns) for columns in encode.panel_.columns.values()]
            budget = encode.budget if encode.selection == "ranked" else round(sum(sizes) / len(sizes))
            for draw in range(1, RANDOM_DRAWS + 1):
                yield Variant(
                    comparison, _unscreened(fitted).edit("encode", selection="random", budget=budget), draw
                )


def _other_methods(fitted: Model, role: str, methods: tuple[str, ...]) -> Iterator[Variant]:
    for method in methods:
        if method != fitted.get(role).method:
            yield Variant(method, fitted.edit(role, method=method))


def _features_end(model: Model) -> int:
    """How many steps work on the omics' own features."""
    return next(place for place, step in enumerate(model.steps) if step.role in ("encode", *GIVE_RESULTS))


def _unencoded(model: Model, last: Step) -> Model:
    return replace(model, steps=[*model.steps[: _features_end(model)], last]).recipe()


def _unscreened(model: Model) -> Model:
    """Without the screens of features, which a random draw would ignore."""
    screens = [
        step for step in model.steps[: _features_end(model)] if step.role in ("differential", "survival")
    ]
    return replace(model, steps=[step for step in model.steps if step not in screens])
