import io
import zipfile

import pytest
from deepautoglioma.errors import InputError
from deepautoglioma.io.text import decoding as text
from deepautoglioma.io.text.decoding import open_text


def content_of(source):
    with open_text(source) as opened:
        return "".join(opened.lines())


@pytest.mark.parametrize("rows", [1, 60])
@pytest.mark.parametrize("word", ["β", "±", "°C", "×", "é", "胶质瘤"])
def test_utf_8_is_never_taken_for_windows_1252(upload, word, rows):
    table = "id\ty\n" + f"a\t{word}\n" * rows
    assert content_of(upload(table)) == table


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("sniffed", range(40, 54, 2))
def test_the_start_that_tells_the_encoding_may_end_anywhere(upload, monkeypatch, encoding, sniffed):
    monkeypatch.setattr(text, "SNIFFED_BYTES", sniffed)
    table = "a\t质é\n" * 30
    mark = "" if encoding == "utf-8" else "\ufeff"
    assert content_of(upload((mark + table).encode(encoding))) == table


def test_windows_1252_that_shows_too_late_is_refused(upload, monkeypatch):
    monkeypatch.setattr(text, "SNIFFED_BYTES", 40)
    with pytest.raises(InputError, match="Save it as UTF-8"):
        content_of(upload(("a\tb\n" * 30 + "Zoé\tb\n").encode("cp1252")))


@pytest.mark.parametrize(("field", "value"), [("flag_bits", 1), ("compress_type", 9)])
def test_a_zip_with_a_password_or_deflate64_is_refused(upload, field, value):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("matrix.txt", "gene\ta\nTP53\t1\n")
        setattr(archive.getinfo("matrix.txt"), field, value)
    with pytest.raises(InputError, match="Unpack it"):
        content_of(upload(packed.getvalue()))
