"""Can the autoencoder undo dilution, missing features and platform noise better than PCA does?

Both encoders read the same principal axes, and a linear discriminant reads them both. Beside them is what
the suite does by default: PCA after the normal profile has been subtracted.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from deepautoglioma.cohort import Cohort
from deepautoglioma.evaluation.design import Design
from deepautoglioma.evaluation.splits import Split
from deepautoglioma.io.text.tsv import write_tsv
from deepautoglioma.model import Model
from deepautoglioma.networks.autoencoder import Autoencoder
from deepautoglioma.runtime import in_threads
from deepautoglioma.stats.axes import principal_axes
from deepautoglioma.steps.controls import Controls
from deepautoglioma.steps.encode import Encode
from deepautoglioma.steps.prepare import Prepare
from deepautoglioma.store.cohort_file import load_cohort
from deepautoglioma.store.model_file import load_model
from scipy.special import expit, logit
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from benchmarks.accuracy.bench import Bench
from benchmarks.accuracy.foreign import Frames, cohort_of, diluted, frames_of, sources_in
from dev.reference import BRAIN, Source, fit_reference

FOLDS, COPIES, EPOCHS = 5, 8, 200
NOISE = {"expression": 1.5, "methylation": 1.0}
"""The SD of a platform's bias in each feature: log2 units, and logits."""
SPOILT = {
    "as measured": {},
    "50% tumour": {"fraction": 0.5},
    "30% tumour": {"fraction": 0.3},
    "20% of the features": {"kept": 0.2},
    "simulated platform": {"noise": 1.0},
}


def denoising(bench: Bench, task: str, out: Path) -> None:
    """Write records.tsv: each method's accuracy in each fold, on each kind of spoilt input."""
    fit, sources = bench.default_fit(task), sources_in(bench.data)
    cohort, model = load_cohort(fit / "cohort.h5mu"), load_model(fit / "model.zip")
    splits = Design(folds=FOLDS).splits(model, cohort)
    out.mkdir(parents=True)
    write_tsv(pd.concat(in_threads(lambda split: _fold(cohort, sources, split), splits)), out / "records.tsv")


def _fold(cohort: Cohort, sources: list[Source], split: Split) -> pd.DataFrame:
    from deepautoglioma.networks.training import Schedule, train

    rng, rows = np.random.default_rng(split.fold), split.train[cohort.complete[split.train]]
    brains = {source.omic: source.values for source in sources if (source.kinds == BRAIN).all()}
    unseen = {omic: frame.iloc[[split.fold - 1]] for omic, frame in brains.items()}
    seen = {omic: frame.drop(unseen[omic].index) for omic, frame in brains.items()}
    left_out = cohort.samples.index[split.test].append([frame.index for frame in unseen.values()])
    steps = [Prepare(), Controls(reference=fit_reference(sources, lambda _: left_out)), Encode(method="pca")]
    model = Model(steps).fit(cohort, rows)
    encode = model.get("encode")

    def inputs(frames: Frames, subtract: bool = False) -> list[np.ndarray]:
        state = model.apply(cohort_of(frames), as_trained=not subtract)
        places = encode.panel_.coordinates(encode.panel_.read(state))
        return [place * encode.balance_[omic] for omic, place in places.items()]

    tumours, labels = frames_of(cohort, rows), cohort.samples["label"].to_numpy()
    copies = [inputs(tumours)]
    for _ in range(COPIES):
        how = {"fraction": rng.uniform(0.2, 1.3, (len(rows), 1)).clip(max=1), "kept": rng.uniform(0.15, 1)}
        copies.append(inputs(_spoilt(tumours, seen, rng, **how, noise=rng.uniform())))
    clean, widths = np.hstack(copies[0]), [part.shape[1] for part in copies[0]]
    network, axes = Autoencoder("denoising", "elu"), principal_axes(clean, encode.latent)
    data = {f"input{i}": np.vstack([copy[i] for copy in copies]) for i in range(len(widths))}
    data |= {"target": clean, "importance": np.full(clean.shape, 1 / clean.shape[1])}
    start = network.start(rng, widths, encode.hidden, encode.latent) | {"shortcut": axes}
    weights, _ = train(network, start, data, Schedule(EPOCHS, 64, "adam", 1e-3, 0.0), rng)
    encoders = {
        "PCA": lambda parts: np.hstack(parts) @ axes,
        "autoencoder": lambda parts: network.encode(np, weights, parts),
    }
    methods = [("PCA", "PCA", 1, False), ("PCA, normal profile subtracted", "PCA", 1, True)]
    methods += [(f"{name} trained on mixtures", name, len(copies), False) for name in encoders]
    tests = {name: _spoilt(frames_of(cohort, split.test), unseen, rng, **how) for name, how in SPOILT.items()}
    found = []
    for method, encoder, count, subtract in methods:
        latent = np.vstack([encoders[encoder](copy) for copy in copies[:count]])
        head = LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto").fit(
            latent, np.tile(labels[rows], count)
        )
        for given, frames in tests.items():
            found.append(
                (method, given, head.score(encoders[encoder](inputs(frames, subtract)), labels[split.test]))
            )
    return pd.DataFrame(found, columns=["method", "given", "accuracy"])


def _spoilt(
    tumours: Frames,
    normals: Frames,
    rng: np.random.Generator,
    fraction: np.ndarray | float = 1.0,
    kept: float = 1.0,
    noise: float = 0.0,
) -> Frames:
    spoilt = {}
    for omic, frame in tumours.items():
        frame = diluted(omic, frame, normals[omic].iloc[rng.integers(len(normals[omic]))], fraction)
        bias = rng.normal(0, noise * NOISE[omic], frame.shape[1])
        frame = frame + bias if omic == "expression" else expit(logit(frame.clip(0.001, 0.999)) + bias)
        spoilt[omic] = frame.loc[:, rng.random(frame.shape[1]) <= kept]
    return spoilt
