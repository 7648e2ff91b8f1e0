"""Tables with several columns for each sample: which of them hold its values, and what it is called."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from deepautoglioma.names import column_key

MEASURES = (
    *("readspermillionmirnamapped", "proteinexpression", "copynumber", "mincopynumber", "maxcopynumber"),
    *("betavalue", "beta", "avgbeta", "tpmunstranded", "normalizedcount", "tpm", "fpkm", "rpkm", "cpm"),
    *("expectedcount", "estcounts", "rawcount", "rawcounts", "unstranded", "numreads", "readcount", "count"),
    *("counts", "value", "mvalue", "expression", "methylation", "avgsignal", "signal", "scaledestimate"),
    *("strandedfirst", "strandedsecond", "fpkmunstranded", "fpkmuqunstranded"),
)
"""Columns named for what they measure and not for a sample, from the most to the least wanted."""
METHYLATED = ("methylatedsignal", "signalb", "methylatedintensity", "methylated", "meth")
UNMETHYLATED = ("unmethylatedsignal", "signala", "unmethylatedintensity", "unmethylated", "unmeth")
_QUALITY = re.compile(
    r"(detection(p|score|call)?|(detection|det)?(pvals?|pvalues?)|detp|abscall)\d*"
    r"|bead(stderr|stdev)[ab]?|(avg)?nbeads[ab]?|narrays|arraystdev|(min|max)signal"
    r"|(fpkm)?conf(lo|hi)|fpkmstatus|isopct"
)
"""Columns that say how well something was measured."""
_PERHAPS_QUALITY = ("call", "calls", "flag", "flags", "status", "intensity", "coverage", "cov", "p")
_NEVER_IN_A_SAMPLE_S_NAME = ("avgbeta", "avgsignal", *METHYLATED[:1], *UNMETHYLATED[:1])
_BREAK = re.compile(r"[\s._:|(\[-]+")
_MOST_WORDS = 3
_MOST_UNKNOWN_MEASURES = 8


@dataclass
class Choice:
    """The columns to read.

    Attributes
    ----------
    columns : list of int
        The column of each sample's values, or of its methylated signal.
    samples : list of str
        Each column's title without the measure; '' where the title is only a measure.
    measure : str
        The measure as the file spells it; '' if the titles name none.
    unmethylated : list of int
        Each sample's column of unmethylated signal, if betas must be computed.
    optional : bool
        Whether the measure may as well be part of the samples' names, as in a matrix of S1_TPM and S2_TPM.
    """

    columns: list[int]
    samples: list[str]
    measure: str = ""
    unmethylated: list[int] = field(default_factory=list)
    optional: bool = False


@dataclass
class _Title:
    sample: str
    measure: str = ""

    @cached_property
    def kind(self) -> str:
        return column_key(self.measure)


def choose_columns(titles: dict[int, str]) -> Choice:
    """Choose one measure from titles such as 'TPM', 'S1.AVG_Beta', 'FPKM.S1' or 'S1 Detection Pval'.

    Parameters
    ----------
    titles : dict of int to str
        The title of each column that may hold values, by its position.

    Returns
    -------
    Choice
        Every column, as it is titled, if the titles are only the names of samples.
    """
    parts = _parts(titles)
    parts = {at: part for at, part in parts.items() if not _is_quality(part.kind)}
    by_kind: dict[str, list[int]] = {}
    for at, part in parts.items():
        by_kind.setdefault(part.kind, []).append(at)
    measured = {part.sample for part in parts.values() if part.kind}
    plain = by_kind.get("", [])
    # Beside S1.AVG_Beta, a column with a plain title describes the probes, unless that title is S1.
    if not any(parts[at].sample in measured for at in plain):
        if best := next((by_kind[kind] for kind in MEASURES if kind in by_kind), None):
            first = parts[best[0]]
            optional = len(best) == len(titles) and first.kind not in _NEVER_IN_A_SAMPLE_S_NAME
            return Choice(best, [parts[at].sample for at in best], first.measure, optional=optional)
        signals = [
            [at for kind in kinds for at in by_kind.get(kind, [])] for kinds in (METHYLATED, UNMETHYLATED)
        ]
        samples, others = ([parts[at].sample for at in columns] for columns in signals)
        if samples and sorted(samples) == sorted(others):
            partners = dict(zip(others, signals[1], strict=True))
            paired = signals[1] if samples == others else [partners[sample] for sample in samples]
            return Choice(signals[0], samples, parts[signals[0][0]].measure, paired)
    return Choice(plain, [titles[at] for at in plain])


def _is_quality(kind: str) -> bool:
    return kind in _PERHAPS_QUALITY or _QUALITY.fullmatch(kind) is not None


def _is_measure(kind: str) -> bool:
    return kind in MEASURES or kind in METHYLATED or kind in UNMETHYLATED or _is_quality(kind)


def _parts(titles: dict[int, str]) -> dict[int, _Title]:
    """Words such as beta or call may be part of a name, so they count only as the table's pattern."""
    parts = {at: _split(title) for at, title in titles.items()}
    kinds = {part.kind for part in parts.values() if not _QUALITY.fullmatch(part.kind)}
    uniform = len(kinds) == 1 and kinds <= set(MEASURES)
    shared = Counter(part.sample for part in parts.values())
    # Where samples have several measures, most samples have them.
    patterned = sum(shared[part.sample] > 1 for part in parts.values()) > len(parts) / 2
    leading = next((part for part in parts.values() if not _is_quality(part.kind)), _Title(""))
    all_measures = not leading.sample and len(shared) <= _MOST_UNKNOWN_MEASURES  # CPM is also a gene

    def counts(part: _Title) -> bool:
        if _QUALITY.fullmatch(part.kind) or part.kind in _NEVER_IN_A_SAMPLE_S_NAME:
            return True
        if not part.sample:
            return all_measures or (part.kind in _PERHAPS_QUALITY and shared[""] > 1)
        return uniform or (patterned and shared[part.sample] > 1)

    return {at: part if counts(part) else _Title(titles[at]) for at, part in parts.items()}


def _split(title: str) -> _Title:
    """The longest measure at the end of a title or, failing that, at its start."""
    if _is_measure(column_key(title)):
        return _Title("", title)
    breaks = list(_BREAK.finditer(title))
    for gap in breaks[-_MOST_WORDS:]:
        if gap.start() and _is_measure(column_key(title[gap.end() :])):
            return _Title(title[: gap.start()], title[gap.end() :].rstrip(")]"))
    for gap in reversed(breaks[:_MOST_WORDS]):
        if _is_measure(column_key(title[: gap.start()])):
            return _Title(title[gap.end() :], title[: gap.start()])
    return _Title(title)
