"""The container that models, results and evaluation parts share: a zip with a JSON manifest."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

from deepautoglioma.errors import InputError
from deepautoglioma.source import Source

MANIFEST = "manifest.json"
MAX_UNPACKED_BYTES = 4 * 2**30


def write_archive(
    path: Path, kind: str, version: int, manifest: dict[str, Any], members: dict[str, bytes]
) -> None:
    """Write a zip file with a JSON manifest. Equal content gives equal bytes.

    Parameters
    ----------
    path : Path
    kind : str
        Such as 'model' or 'result'. The manifest's `format` is 'deepautoglioma-KIND'.
    version : int
        The manifest's `format_version`.
    manifest : dict
        The rest of the manifest.
    members : dict of str to bytes
        The other files, by name.
    """
    header = {"format": f"deepautoglioma-{kind}", "format_version": version}
    # Galaxy's upload unpacks a zip with a single member, so there is always a second one.
    note = f"A DeepAutoGlioma {kind} file. Use it as it is, without unpacking.\n"
    contents = {MANIFEST: json.dumps(header | manifest, indent=1).encode(), "README": note.encode()} | members
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in contents.items():
            archive.writestr(zipfile.ZipInfo(name), content)  # undated, so equal content gives equal bytes


def read_archive(
    file: Source | Path | str, kind: str, version: int, remedy: str
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """Read a file that `write_archive` wrote.

    Parameters
    ----------
    file : Source, Path or str
    kind : str
        The kind that is expected.
    version : int
        The newest format that the caller can read.
    remedy : str
        A sentence for messages, which tells the user what to give instead.

    Returns
    -------
    manifest : dict
    members : dict of str to bytes
        The other files, by name.

    Raises
    ------
    InputError
        If the file is damaged, too large, of another kind or of a newer format.
    """
    source = Source.of(file)
    try:
        with zipfile.ZipFile(source.path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{source} unpacks to over 4 GB, more than any {kind} file. {remedy}")
            manifest = json.loads(archive.read(MANIFEST))
            found = manifest["format"].removeprefix("deepautoglioma-")
            if found != kind:
                raise InputError(f"{source} is a {found} file, but a {kind} file was expected. {remedy}")
            if manifest["format_version"] > version:
                raise InputError(
                    f"{source} was written by a newer DeepAutoGlioma (format {manifest['format_version']}; "
                    f"this one reads up to {version}). Upgrade DeepAutoGlioma to use it."
                )
            return manifest, {name: archive.read(name) for name in archive.namelist() if name != MANIFEST}
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, *MALFORMED) as error:
        raise not_readable(source, kind, remedy) from error


MALFORMED = (AttributeError, LookupError, TypeError, ValueError)
"""What reading a manifest of the wrong shape raises."""


def not_readable(source: Source, kind: str, remedy: str) -> InputError:
    """Build the error for a file that is damaged or is not an archive of ours. The caller raises it.

    Parameters
    ----------
    source : Source
    kind : str
        The kind that was expected, such as 'model'.
    remedy : str
        A sentence that tells the user what to give instead.
    """
    return InputError(f"{source} is not a DeepAutoGlioma {kind} file, or it is damaged. {remedy}")
