"""What the readers did to the data, for the report."""

from dataclasses import dataclass, field


@dataclass
class Remarks:
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """The notes that a reader must not miss."""

    def note(self, text: str, *, serious: bool = False) -> None:
        if text not in self.notes:
            self.notes.append(text)
            if serious:
                self.warnings.append(text)
