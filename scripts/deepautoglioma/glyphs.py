"""Names in scripts that the font of figures and reports lacks, such as Chinese and Japanese.

Each stretch of such characters has a short tag. Figures show the tag alone, and the report prints it after
the characters, so that a reader can match the two.
"""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import groupby
from zlib import crc32

from matplotlib.ft2font import FT2Font

FONT_FOLDER = files("matplotlib") / "mpl-data" / "fonts" / "ttf"


def drawable(text: str) -> str:
    """Replace each stretch of characters that the font lacks by its tag, as in 'IDH[5A7C]'.

    Parameters
    ----------
    text : str
        A whole name. Shorten or wrap it afterwards, since a part of a stretch has another tag.
    """
    return "".join(tag_of(stretch) if lacking else stretch for stretch, lacking in stretches(text))


def stretches(text: str) -> Iterator[tuple[str, bool]]:
    """Split text into stretches, and say of each whether the font lacks its characters.

    Parameters
    ----------
    text : str
    """
    if text.isascii():
        yield text, False
        return
    for lacking, characters in groupby(text, _is_lacking):
        yield "".join(characters), lacking


def tag_of(stretch: str) -> str:
    """Make the tag that stands for some characters: four hexadecimal digits of their checksum.

    Parameters
    ----------
    stretch : str
    """
    return f"[{crc32(stretch.encode(errors='surrogatepass')) & 0xFFFF:04X}]"


def _is_lacking(character: str) -> bool:
    return not character.isascii() and ord(character) not in _code_points()


@cache
def _code_points() -> frozenset[int]:
    return frozenset(FT2Font(str(FONT_FOLDER / "DejaVuSans.ttf")).get_charmap())
