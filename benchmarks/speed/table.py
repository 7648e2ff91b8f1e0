"""Measurements as lines of Markdown tables."""

from benchmarks.speed.measure import Cost

HEADER = [
    "| Work | Wall, s | CPU, s | Peak, GB | Beside | Its wall, s | Ratio | Target |",
    "|---|--:|--:|--:|---|--:|---|---|",
]


def alone(work: str, cost: Cost, target: str = "", met: bool = True) -> str:
    return _row(work, cost, ["", "", ""], target, met)


def faster(work: str, cost: Cost, peer: str, theirs: Cost, least: float | None = None) -> str:
    """`least` is how many times as fast as the peer the work should be."""
    ratio = theirs.wall / cost.wall
    beside = [peer, number(theirs.wall), f"{number(ratio)}× as fast"]
    return _row(work, cost, beside, f"at least {least:g}×" if least else "", ratio >= (least or 0))


def longer(work: str, cost: Cost, base: str, its: Cost, most: float) -> str:
    """`most` is how many times as long as the base the work may take."""
    ratio = cost.wall / its.wall
    beside = [base, number(its.wall), f"{number(ratio)}× as long"]
    return _row(work, cost, beside, f"at most {most:.3g}×", ratio <= most)


def number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.{2 if value < 2 else 1 if value < 20 else 0}f}"


def _row(work: str, cost: Cost, beside: list[str], target: str, met: bool) -> str:
    verdict = f"{target}: {'met' if met else '**missed**'}" if target else ""
    return f"| {' | '.join([work, *map(number, (cost.wall, cost.cpu, cost.gigabytes)), *beside, verdict])} |"
