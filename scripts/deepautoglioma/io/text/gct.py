"""The line of sizes that opens a GCT file."""

import re
from dataclasses import dataclass

_START = re.compile(r'"?#1\.[23]\b[\s",;]*\n([\d\s",;]+)')


@dataclass
class GctSizes:
    """What a GCT file's second line says.

    Attributes
    ----------
    features, samples : int
        The size of the matrix of values.
    feature_fields : int
        The columns between the ids and the values.
    sample_fields : int
        The rows between the header and the values.
    """

    features: int
    samples: int
    feature_fields: int = 1
    sample_fields: int = 0


def gct_sizes(lines: list[str]) -> GctSizes | None:
    """Recognise GCT 1.2 or 1.3.

    Parameters
    ----------
    lines : list of str
        The file's first lines, with their line ends.

    Returns
    -------
    GctSizes or None
        None for any other kind of file.
    """
    start = _START.fullmatch("".join(lines[:2]))
    sizes = [int(size) for size in re.findall(r"\d+", start[1])] if start else []
    return GctSizes(*sizes) if len(sizes) in (2, 4) else None
