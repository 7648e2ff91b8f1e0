"""Gene sets in the GMT format: a name, a description and the genes, on one line for each set."""

from itertools import chain, islice

from deepautoglioma.errors import InputError
from deepautoglioma.io.text.cells import filled, records, split
from deepautoglioma.io.text.decoding import open_text
from deepautoglioma.io.text.limits import MAX_GENES_IN_SETS
from deepautoglioma.io.text.numbers import MISSING_NUMBER, is_number
from deepautoglioma.io.text.sheet import HEAD_ROWS, is_comment
from deepautoglioma.source import Source

FEWEST_NUMBERS = 5
REMEDY = "Give a GMT file, with a set's name, a description and its genes on each line."


def read_gene_sets(sources: list[Source]) -> dict[str, list[str]]:
    """Read gene sets from GMT files.

    Parameters
    ----------
    sources : list of Source

    Returns
    -------
    dict of str to list of str
        Each set's genes, by its name. Different sets with one name are numbered, as in 'NAME (2)'.
    """
    sets: dict[str, list[str]] = {}
    for source in sources:
        for name, genes in source.parsed.items() if source.parsed else _read(source):
            free, copy = name, 1
            while set(sets.setdefault(free, genes)) != set(genes):
                copy += 1
                free = f"{name} ({copy})"
    return sets


def _read(source: Source) -> list[tuple[str, list[str]]]:
    sets, size = [], 0
    with open_text(source) as text:
        lines = (line for _, line in records(text.lines()) if line.strip() and not is_comment(line))
        start = list(islice(lines, HEAD_ROWS))
        separator = max("\t;,", key=lambda mark: sum(filled(split(line, mark)) > 1 for line in start))
        if _is_table([split(line, separator) for line in start]):
            raise InputError(f"{source}: this is a table that holds measurements, not gene sets. {REMEDY}")
        for line in chain(start, lines):
            name, *cells = split(line, separator)
            # Enrichr writes a weight after each gene, as in TP53,1.0.
            genes = [cell.partition(",")[0] for cell in cells[1:] if cell]
            if any("." in gene and is_number(gene) for gene in genes[:5]):
                raise InputError(
                    f"{source}: the line of '{name[:80]}' holds measurements, not genes. {REMEDY}"
                )
            if (size := size + len(genes)) > MAX_GENES_IN_SETS:
                raise InputError(
                    f"{source}: it is past the limit of {MAX_GENES_IN_SETS:,} genes. Give fewer sets."
                )
            if name and genes:
                sets.append((name, cells[0], genes))
    if not sets:
        raise InputError(f"{source}: there are no gene sets in it. {REMEDY}")
    every_gene = {gene for _, _, genes in sets for gene in genes}
    if sum(description in every_gene for _, description, _ in sets) > len(sets) / 2:
        raise InputError(
            f"{source}: its second column holds genes, so the names or the descriptions are missing. {REMEDY}"
        )
    return [(name, list(dict.fromkeys(genes))) for name, _, genes in sets]


def _is_table(rows: list[list[str]]) -> bool:
    """Whether a column of genes has numbers under a heading. Sets of Entrez ids have no heading."""
    if len(rows) <= FEWEST_NUMBERS:
        return False
    for heading, *cells in islice(zip(*rows, strict=False), 2, None):
        values = [cell for cell in cells if cell.lower() not in MISSING_NUMBER]
        if (
            heading
            and not is_number(heading)
            and len(values) >= FEWEST_NUMBERS
            and all(map(is_number, values))
        ):
            return True
    return False
