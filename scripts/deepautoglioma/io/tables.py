"""What to read: the user's tables, and the choice of their columns and samples."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from deepautoglioma.errors import InputError
from deepautoglioma.io.containers import obs_table, omics_in, opened
from deepautoglioma.names import column_key, listed
from deepautoglioma.omic_kinds import EXPRESSION, METHYLATION, MOST_OMICS, in_order, omic_name
from deepautoglioma.source import Source

OMICS_WITH_OPTIONS = (EXPRESSION, METHYLATION)
"""These have options of their own name, and options for files of controls."""
CLINICAL_CHOICES = ("label", "classes", "time", "event", "keep", "patient", "batch_column", "further_columns")
"""These need a clinical table."""
ONE_BATCH = "none"
"""As the `batch`, this says that all files of an omic are one batch."""


@dataclass(frozen=True, kw_only=True)
class Tables:
    """The readers' arguments. Each is the option of `prepare` of that name, but for the first two."""

    omics: dict[str, list[Source]] = field(default_factory=dict)
    """The matrices of each omic, by its name."""
    control_omics: dict[str, list[Source]] = field(default_factory=dict)
    """The matrices of controls, likewise."""
    sample_sheet: Source | None = None
    feature_map: Source | None = None
    exclude_features: Source | None = None
    tissue: str = "primary"
    clinical: Source | None = None
    more_clinical: list[Source] = field(default_factory=list)
    """The clinical tables of further cohorts: all but the first of the option `clinical`."""
    survival_table: Source | None = None
    label: str | None = None
    classes: list[str] | None = None
    time: str | None = None
    event: str | None = None
    event_value: str | None = None
    time_unit: str | None = None
    patient: str | None = None
    keep: str | None = None
    keep_without_survival: bool = False
    batch: str | None = None
    control_table: Source | None = None
    controls: str | None = None
    cpgs: Collection[str] = ()
    """No option, but the only CpGs that a model will read. All are stored if this is empty."""
    further_columns: list[str] = field(default_factory=list)
    """No option: the clinical columns that a workflow's later stages will read, to look for at once."""

    @property
    def batch_column(self) -> str | None:
        """The clinical column that `batch` names; None if it is not given, or is `ONE_BATCH`."""
        return None if (self.batch or ONE_BATCH).lower() == ONE_BATCH else self.batch

    @property
    def needs_outcome(self) -> bool:
        """Whether a training sample must have a label or survival. For discovery it needs neither."""
        return bool(self.label or (self.time and not self.keep_without_survival))

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        """Take what the readers need from a command's options, and take any AnnData or MuData apart.

        Parameters
        ----------
        options : mapping
            Converted values by name. Options that are not about reading are passed over.
        """
        own = {item.name: options[item.name] for item in fields(cls) if options.get(item.name) is not None}
        loaded: dict[Path, Source] = {}

        def load(source: Source) -> Source:
            """One file may be given as several omics, and as the clinical table too."""
            if source.content is None and source.path not in loaded:
                loaded[source.path] = opened(source)
            return (
                source if source.content is not None else replace(source, content=loaded[source.path].content)
            )

        def table(source: Source) -> Source:
            return obs_table([load(source)]) or load(source)

        def by_omic(prefix: str, more: Mapping[str, list[Source]]) -> list[tuple[str, Source]]:
            named = [
                *((omic, options.get(prefix + omic) or []) for omic in OMICS_WITH_OPTIONS),
                *more.items(),
            ]
            return [(name, load(source)) for name, sources in named for source in sources]

        given = by_omic("", options.get("omic") or {})
        own["omics"], own["control_omics"] = _by_omic(given), _by_omic(by_omic("control_", {}))
        for name in ("survival_table", "control_table"):
            if name in own:
                own[name] = table(own[name])
        if "clinical" in own:
            own["clinical"], *own["more_clinical"] = map(table, own["clinical"])
        tables = cls(**own)
        if not tables.clinical and any(getattr(tables, name) for name in CLINICAL_CHOICES):
            return replace(tables, clinical=obs_table([source for _, source in given]))
        return tables


def _by_omic(given: list[tuple[str, Source]]) -> dict[str, list[Source]]:
    """Check the names, and gather the files of each."""
    sources: dict[str, list[Source]] = {}
    for name, source in (found for pair in given for found in omics_in(*pair)):
        sources.setdefault(omic_name(name), []).append(source)
    spellings: dict[str, str] = {}
    for name in sources:
        if (first := spellings.setdefault(column_key(name), name)) != name:
            raise InputError(
                f"The omics '{first}' and '{name}' differ only in case or punctuation. Spell them alike if "
                "they are one omic, and otherwise give them clearly different names."
            )
    if len(sources) > MOST_OMICS:
        raise InputError(
            f"{len(sources):,} omics ({listed(sources, 3)}) are past the limit of {MOST_OMICS}. "
            "Give all the files of one omic the same name."
        )
    return {name: sources[name] for name in in_order(sources)}
