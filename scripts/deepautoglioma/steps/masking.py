"""Copies of the training samples with features and omics hidden, as new samples may lack them."""

from collections.abc import Iterator

import numpy as np

from deepautoglioma.steps.panel import MIN_COVERAGE, coverage, usable
from deepautoglioma.steps.state import Blocks

MASKED_COPIES = 5


def missingness_of(blocks: Blocks) -> np.ndarray:
    """Give what raises the temperature: each omic's squared missing share, and whether it is absent.

    Parameters
    ----------
    blocks : dict
        By omic, samples × features, with NaN where missing.
    """
    shares = np.column_stack(list(coverage(blocks).values()))
    return np.hstack([(1 - shares) ** 2, shares < MIN_COVERAGE])


def masked_copies(blocks: Blocks, rng: np.random.Generator) -> Iterator[Blocks]:
    """Yield the blocks as they are, then copies with random features, and whole omics, set to NaN.

    Parameters
    ----------
    blocks : dict
        By omic, samples × features. Half of the samples keep all their omics. The others keep one, or some.
    rng : Generator
    """
    yield blocks
    present = np.column_stack(list(usable(blocks).values()))
    size = len(present)
    for _ in range(MASKED_COPIES):
        lost = _omics_to_lose(present, rng)
        copy = {}
        for number, (name, block) in enumerate(blocks.items()):
            lost_share = np.where(lost[:, number], 1, rng.uniform(-0.3, 0.8, size).clip(0))
            draws = rng.integers(255, size=block.shape, dtype=np.uint8)
            kept = (draws >= (lost_share * 255).astype(np.uint8)[:, None]).astype(np.float32)
            with np.errstate(invalid="ignore"):  # 0 / 0 gives NaN, several times faster than np.where
                copy[name] = block * kept / kept
        yield copy


def _omics_to_lose(present: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Samples × omics. Each sample keeps all of its omics (half do), just one, or a random number of them."""
    count = present.sum(1)
    some = np.where(rng.random(len(count)) < 0.5, 1, rng.integers(1, count.clip(2)))
    kept = np.where(rng.random(len(count)) < 0.5, count, some)
    place_in_queue = np.where(present, rng.random(present.shape), 2).argsort(1).argsort(1)
    return present & (place_in_queue >= kept[:, None])
