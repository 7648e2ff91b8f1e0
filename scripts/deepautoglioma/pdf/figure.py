"""A figure with its caption, which shrinks a little rather than leave a page half empty."""

from io import BytesIO

from reportlab.lib.utils import ImageReader
from reportlab.platypus import Flowable

from deepautoglioma.figures.style import DOTS_PER_INCH
from deepautoglioma.pdf.text import paragraph

TALLEST = 520
GAP = 4
SLIGHTLY = 0.82
"""How far a figure shrinks to stay on a page."""
HALF_A_PAGE = 370
"""In points. With this much room, a figure shrinks as far as it must."""


class Figure(Flowable):
    """A PNG above its caption.

    Parameters
    ----------
    png : bytes
        Drawn at `DOTS_PER_INCH`.
    caption : str
    """

    def __init__(self, png: bytes, caption: str) -> None:
        super().__init__()
        self.image, self.caption = ImageReader(BytesIO(png)), paragraph(caption, "caption")
        self.pixels = self.image.getSize()
        self.spaceBefore, self.spaceAfter = 8, 10

    def wrap(self, width: float, room: float) -> tuple[float, float]:
        across, down = self.pixels
        below = self.caption.wrap(width, room)[1] + GAP
        # Shown no larger than drawn, so that all figures have type of one size.
        self.scale = min(72 / DOTS_PER_INCH, width / across, TALLEST / down)
        fitting = (room - below - 0.01) / down
        if fitting > SLIGHTLY * self.scale or room > HALF_A_PAGE:
            self.scale = min(self.scale, fitting)
        self.width, self.height = width, down * self.scale + below
        return self.width, self.height

    def draw(self) -> None:
        self.caption.drawOn(self.canv, 0, 0)
        width, height = (side * self.scale for side in self.pixels)
        self.canv.drawImage(self.image, (self.width - width) / 2, self.height - height, width, height)
