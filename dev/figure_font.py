"""Write the figures' font into the package: `python -m dev.figure_font`.

It is DejaVu Sans with only its commonest characters. Every vector figure embeds a subset of its fonts, and
subsetting the whole of DejaVu Sans takes longer than drawing the figure.
"""

import shutil
from pathlib import Path

import matplotlib as mpl
from fontTools import subset

SOURCE = Path(mpl.get_data_path()) / "fonts" / "ttf"
TARGET = Path(__file__).parents[1] / "scripts" / "deepautoglioma" / "data"
FILES = {"DejaVuSans.ttf": "figure-font.ttf", "DejaVuSans-Bold.ttf": "figure-font-bold.ttf"}
CHARACTERS = [*range(0x20, 0x7F), *map(ord, "×–−’…←→■▼≥≤")]
FAMILY = "DejaVu Sans Basic"
FAMILY_NAME_ID = 1


def main() -> None:
    # Without ligatures and kerning, each label is one plain string in a drawing program.
    options = subset.Options(hinting=False, name_IDs=[0, 1, 2, 4, 6], notdef_outline=True)
    options.drop_tables += ["GDEF", "GPOS", "GSUB", "MATH", "FFTM", "kern"]
    for source, target in FILES.items():
        font, subsetter = subset.load_font(str(SOURCE / source), options), subset.Subsetter(options)
        subsetter.populate(unicodes=CHARACTERS)
        subsetter.subset(font)
        # The PostScript name stays, so that drawing programs match the text to the whole font.
        for name in font["name"].names:
            if name.nameID == FAMILY_NAME_ID:
                name.string = FAMILY
        font.save(TARGET / target)
    shutil.copyfile(SOURCE / "LICENSE_DEJAVU", TARGET / "figure-font-licence.txt")


if __name__ == "__main__":
    main()
