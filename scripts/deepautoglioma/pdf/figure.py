"""A figure with its caption, which shrinks a little rather than leave a page half empty."""

import struct
from collections.abc import Iterator
from hashlib import sha256
from io import BytesIO

from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import PDFDictionary, PDFName, PDFStream
from reportlab.platypus import Flowable

from deepautoglioma.figures.style import DOTS_PER_INCH
from deepautoglioma.pdf.text import paragraph

TALLEST = 520
GAP = 4
SLIGHTLY = 0.82
"""How far a figure shrinks to stay on a page."""
HALF_A_PAGE = 370
"""In points. With this much room, a figure shrinks as far as it must."""
PLAIN_RGB = bytes([8, 2, 0, 0, 0])
"""In a PNG's header: eight bits, three channels, and not interlaced."""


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
        self.png, self.caption = png, paragraph(caption, "caption")
        self.pixels = struct.unpack(">II", png[16:24])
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
        self.canv.transform(width, 0, 0, height, (self.width - width) / 2, self.height - height)
        if self.png[24:29] != PLAIN_RGB:  # as in results that 0.2.0 saved
            self.canv.drawImage(ImageReader(BytesIO(self.png)), 0, 0, 1, 1)
            return
        name = sha256(self.png).hexdigest()[:16]
        if not self.canv.hasForm(name):
            self.canv._doc.addForm(name, self._image())
        self.canv.doForm(name)

    def _image(self) -> PDFStream:
        """PDF reads a PNG's compressed rows as they are. ReportLab would decode and compress them again."""
        width, height = self.pixels
        entries = {
            "Type": PDFName("XObject"),
            "Subtype": PDFName("Image"),
            "Width": width,
            "Height": height,
            "BitsPerComponent": 8,
            "ColorSpace": PDFName("DeviceRGB"),
            "Filter": PDFName("FlateDecode"),
            "DecodeParms": PDFDictionary({"Predictor": 15, "Colors": 3, "Columns": width}),
        }
        return PDFStream(PDFDictionary(entries), b"".join(_data_chunks(self.png)))


def _data_chunks(png: bytes) -> Iterator[bytes]:
    start = 8
    while start < len(png):
        length, kind = struct.unpack_from(">I4s", png, start)
        if kind == b"IDAT":
            yield png[start + 8 : start + 8 + length]
        start += length + 12
