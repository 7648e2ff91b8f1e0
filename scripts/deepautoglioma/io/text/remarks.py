"""What the readers did to the data, for the report."""

from dataclasses import dataclass, field


@dataclass
class Remarks:
    """Sentences for the report, collected while the files are read."""

    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """The notes that a reader must not miss."""

    def note(self, text: str, *, serious: bool = False) -> None:
        """Add a note, unless it is there already.

        Parameters
        ----------
        text : str
            One or more whole sentences.
        serious : bool, default False
            Whether it is also a warning.
        """
        if text not in self.notes:
            self.notes.append(text)
            if serious:
                self.warnings.append(text)
