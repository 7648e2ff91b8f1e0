"""The compiled core of the Cox screen: Halley's method on `LANES` one-feature models at a time.

Every innermost loop runs across the lanes and has no branch that cannot become a select, so the compiler
turns it into vector instructions. Array expressions are avoided, since each adds to the compile time.

Patients come latest first, so that risk sets are prefixes. Each row of `ties` holds the first and the
one-past-last patient who died at one time; those censored then come before them.
"""

import math

import numba
import numpy as np

from deepautoglioma.stats.compiled import kernel

LANES = 64
MAX_PASSES = 100
TOLERANCE = 1e-4
"""The last step, in standard errors. What it leaves is of the order of its square."""
STATUSES = ("ok", "constant", "separated", "no deaths", "infinite values", "not converged")
OK, CONSTANT, SEPARATED, NO_DEATHS, INFINITE, UNCONVERGED = range(len(STATUSES))

# One record, not separate arrays: fixed offsets let the compiler see that the fields never overlap.
_FIELDS = (
    "centre count largest smallest below_largest above_smallest span "
    "coef low high score information d_info shift s0 s1 s2 s3 t0 t1 t2 t3 died"
)
_WORKSPACE = np.dtype([(name, np.float64, LANES) for name in _FIELDS.split()])

_OPTIONS = {"error_model": "numpy", "fastmath": {"contract"}}
_helper = numba.njit(**_OPTIONS, no_cpython_wrapper=True, no_cfunc_wrapper=True)
_ROUNDER = 1.5 * 2.0**52
_TAYLOR = tuple((1 / math.factorial(power), 1 / math.factorial(power + 1)) for power in range(10, -1, -2))


def new_workspace() -> np.ndarray:
    """Scratch space for one thread. Starting it on a cache line saves a fifth of the time."""
    memory = np.zeros(_WORKSPACE.itemsize + 64, dtype=np.uint8)
    return np.frombuffer(memory.data, _WORKSPACE, count=1, offset=-memory.ctypes.data % 64)


@_helper
def _decay(x: float) -> float:
    """exp(-|x|) to 1e-14, and no less than exp(-300). Unlike a call to the C library, it vectorises."""
    x = max(-abs(x), -300.0)
    rounded = x * (1 / math.log(2)) + _ROUNDER
    rest = x - (rounded - _ROUNDER) * math.log(2)
    series = 0.0
    for even, odd in _TAYLOR:  # Two terms at a time halves the chain of dependent operations.
        series = series * (rest * rest) + (even + odd * rest)
    # The low bits of `rounded` hold the power of two: move them into a float's exponent.
    return series * float(np.int64((np.float64(rounded).view(np.int64) + 1023) << 52).view(np.float64))


@_helper
def _diagnose(x: np.ndarray, ties: np.ndarray, w: np.record, status: np.ndarray) -> None:
    """Centre the lanes, and mark those whose likelihood has no maximum.

    It has none exactly when every death has the largest value in its risk set, or every one the smallest.
    """
    for j in range(LANES):
        w.centre[j] = w.count[j] = w.span[j] = w.died[j] = w.below_largest[j] = w.above_smallest[j] = 0.0
        w.largest[j], w.smallest[j] = -np.inf, np.inf
    entered = 0
    for tie in range(len(ties)):
        first, end = ties[tie, 0], ties[tie, 1]
        for i in range(entered, end):
            for j in range(LANES):
                value = x[i, j]
                w.largest[j] = value if value > w.largest[j] else w.largest[j]
                w.smallest[j] = value if value < w.smallest[j] else w.smallest[j]
                w.centre[j] += value if value == value else 0.0
                w.count[j] += 1.0 if value == value else 0.0
        for i in range(first, end):
            for j in range(LANES):
                w.below_largest[j] += 1.0 if x[i, j] < w.largest[j] else 0.0
                w.above_smallest[j] += 1.0 if x[i, j] > w.smallest[j] else 0.0
                w.died[j] += 1.0 if x[i, j] == x[i, j] else 0.0
        entered = end
    for j in range(LANES):
        w.centre[j] /= w.count[j]
        w.span[j] = w.largest[j] - w.smallest[j]
        if w.died[j] == 0:
            status[j] = NO_DEATHS
        elif not abs(w.centre[j]) < np.inf:
            status[j] = INFINITE
        elif w.below_largest[j] == 0 and w.above_smallest[j] == 0:
            status[j] = CONSTANT
        elif w.below_largest[j] == 0 or w.above_smallest[j] == 0:
            status[j] = SEPARATED
        else:
            status[j] = UNCONVERGED
    for i in range(entered):
        for j in range(LANES):
            x[i, j] -= w.centre[j]


@_helper
def _differentiate(x: np.ndarray, ties: np.ndarray, w: np.record) -> None:
    """The score, the information and its derivative (`d_info`) at `w.coef`, leaving out missing values.

    s0 to s3 are the risk set's weighted sums of the powers of x, and t0 to t3 the tied deaths'.
    Weights are relative to the largest so far, exp(`shift`), so no outlier can overflow them.
    """
    for j in range(LANES):
        w.score[j] = w.information[j] = w.d_info[j] = w.s0[j] = w.s1[j] = w.s2[j] = w.s3[j] = 0.0
        w.shift[j] = -1e300
    entered = 0
    for tie in range(len(ties)):
        first, end = ties[tie, 0], ties[tie, 1]
        for i in range(entered, end):
            for j in range(LANES):
                known = x[i, j] == x[i, j]
                value = x[i, j] if known else 0.0
                risk, shift = value * w.coef[j] if known else -np.inf, w.shift[j]
                ratio, highest = _decay(risk - shift), risk > shift
                old, new = (ratio if highest else 1.0), (1.0 if highest else ratio if known else 0.0)
                w.shift[j] = max(risk, shift)
                w.s0[j] = w.s0[j] * old + new
                w.s1[j] = w.s1[j] * old + new * value
                w.s2[j] = w.s2[j] * old + new * value * value
                w.s3[j] = w.s3[j] * old + new * value * value * value
        entered = end
        for j in range(LANES):
            w.t0[j] = w.t1[j] = w.t2[j] = w.t3[j] = w.count[j] = w.died[j] = 0.0
        for i in range(first, end if end - first > 1 else first):
            for j in range(LANES):
                known = x[i, j] == x[i, j]
                value = x[i, j] if known else 0.0
                weight = _decay(value * w.coef[j] - w.shift[j]) * known
                w.t0[j] += weight
                w.t1[j] += weight * value
                w.t2[j] += weight * value * value
                w.t3[j] += weight * value * value * value
                w.count[j] += known
        for i in range(first, end):
            for j in range(LANES):
                known = x[i, j] == x[i, j]
                share = w.died[j] / max(w.count[j], 1.0)
                inverse = 1.0 / (w.s0[j] - share * w.t0[j])
                mean = (w.s1[j] - share * w.t1[j]) * inverse
                variance = (w.s2[j] - share * w.t2[j]) * inverse - mean * mean
                third = (w.s3[j] - share * w.t3[j]) * inverse - mean * (3 * variance + mean * mean)
                w.score[j] += x[i, j] - mean if known else 0.0
                w.information[j] += variance if known else 0.0
                w.d_info[j] += third if known else 0.0
                w.died[j] += known


@_helper
def _solve(x: np.ndarray, ties: np.ndarray, w: np.record, status: np.ndarray, found: np.ndarray) -> None:
    """Halley's method, kept inside the interval that the signs of the score have left open."""
    for j in range(LANES):
        w.coef[j], w.low[j], w.high[j] = 0.0, -np.inf, np.inf
    for _ in range(MAX_PASSES):
        _differentiate(x, ties, w)
        unfinished = False
        for j in range(LANES):
            if status[j] != UNCONVERGED:
                continue
            coef, step = w.coef[j], w.score[j] / w.information[j]
            change = step * w.d_info[j] / w.information[j]
            step /= 1 + max(-0.5, min(change / 2, 0.5))
            if w.information[j] > 0 and step * w.score[j] < TOLERANCE**2 and abs(change) < TOLERANCE:
                information = w.information[j] + step * w.d_info[j]
                status[j], found[j, 0], found[j, 1] = OK, coef + step, 1 / math.sqrt(information)
                continue
            unfinished = True
            if w.score[j] > 0:
                w.low[j] = coef
            else:
                w.high[j] = coef
            max_step = 2 * abs(coef) + 20 / w.span[j]
            coef += math.copysign(abs(step) if abs(step) < max_step else max_step, w.score[j])
            w.coef[j] = coef if w.low[j] < coef < w.high[j] else (w.low[j] + w.high[j]) / 2
        if not unfinished:
            break


@kernel(**_OPTIONS)
def fit_blocks(
    blocks: np.ndarray, ties: np.ndarray, workspace: np.ndarray, status: np.ndarray, found: np.ndarray
) -> None:
    """Fit a one-feature Cox model in every lane of every block, writing into `status` and `found`.

    Parameters
    ----------
    blocks : float array of shape (blocks, patients, LANES)
        The features, with the latest patient first. It is overwritten.
    ties : int array of shape (times of death, 2)
        The first and the one-past-last patient who died at each time.
    workspace : ndarray
        From `new_workspace`.
    status : int array of shape (blocks, LANES)
        Receives positions in `STATUSES`.
    found : array of shape (blocks, LANES, 2)
        Receives the coefficient and its standard error, where the status is `OK`.
    """
    for block in range(len(blocks)):
        _diagnose(blocks[block], ties, workspace[0], status[block])
        _solve(blocks[block], ties, workspace[0], status[block], found[block])
