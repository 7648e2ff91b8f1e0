"""Taking the plain decimals, such as -0.627, out of long lines, and leaving every other cell to Polars.

They are nearly all of a matrix, and a CSV reader spends most of its time on each cell's bookkeeping.
"""

import numpy as np

from deepautoglioma.stats.compiled import kernel

_NEWLINE, _MINUS, _ZERO = b"\n-0"
_POWERS_OF_TEN = np.array([float(10**power) for power in range(23)])
"""Those that a float64 holds exactly."""
_MOST_BEFORE_A_DIGIT = 10**17
"""Keeps the digits within an int64."""


def split_decimals(
    text: bytes, separator: str, mark: str, leading: int, values: np.ndarray
) -> tuple[bytes, bytes] | None:
    """Read lines that each have some leading cells and then only values. Quotes are not looked at.

    Parameters
    ----------
    text : bytes
        A line for each row of `values`, each with its line end.
    separator, mark : str
        What stands between cells, and the decimal mark.
    leading : int
        How many cells come before the values; at least one.
    values : float32 array of shape (lines, columns)
        Filled with the plain decimals, and with NaN for any other cell.

    Returns
    -------
    leading_cells, other_cells : bytes
        The lines without their values; and the cell behind each NaN, each followed by the separator.
        None instead, if a line has too many or too few cells.
    """
    if not text.endswith(b"\n"):
        raise ValueError("The last line must have its line end.")
    codes = np.frombuffer(text, np.uint8)
    heads, others = np.empty_like(codes), np.empty_like(codes)
    head_size, others_size = _split(codes, ord(separator), ord(mark), leading, values, heads, others)
    return None if head_size < 0 else (heads[:head_size].tobytes(), others[:others_size].tobytes())


@kernel(error_model="numpy")
def _split(
    codes: np.ndarray,
    separator: int,
    mark: int,
    leading: int,
    values: np.ndarray,
    heads: np.ndarray,
    others: np.ndarray,
) -> tuple[int, int]:
    """Every scan stops at a line end, so none can leave the text."""
    at = head_size = others_size = 0
    for row in range(len(values)):
        if at == len(codes):
            return -1, -1
        cells = 0
        while cells < leading:
            if codes[at] == _NEWLINE:
                return -1, -1
            cells += codes[at] == separator
            heads[head_size] = codes[at] if cells < leading else _NEWLINE
            at, head_size = at + 1, head_size + 1
        for column in range(values.shape[1]):
            start, negative = at, codes[at] == _MINUS
            at += negative
            number, point = 0, -1
            while number < _MOST_BEFORE_A_DIGIT:
                code = codes[at]
                if _ZERO <= code <= _ZERO + 9:
                    number = 10 * number + (code - _ZERO)
                elif code == mark and point < 0:
                    point = at
                else:
                    break
                at += 1
            decimals = 0 if point < 0 else at - point - 1
            has_digits = at - start > negative + (point >= 0)
            ended = codes[at] == separator or codes[at] == _NEWLINE
            if has_digits and ended and decimals < len(_POWERS_OF_TEN):
                size = number / _POWERS_OF_TEN[decimals]
                values[row, column] = -size if negative else size
            else:
                values[row, column], at = np.nan, start
                while codes[at] != separator and codes[at] != _NEWLINE:
                    others[others_size] = codes[at]
                    at, others_size = at + 1, others_size + 1
                others[others_size] = separator
                others_size += 1
            if (codes[at] == _NEWLINE) != (column == values.shape[1] - 1):
                return -1, -1
            at += 1
    return head_size, others_size
