"""Options that say how to read users' tables."""

from deepautoglioma.commands.option import Option
from deepautoglioma.omic_kinds import KINDS

TISSUE = Option(
    "tissue",
    "which TCGA samples to use (default: primary)",
    default="primary",
    choices=("primary", "recurrent", "metastatic"),
)
OMIC_FILES = (
    Option("expression", "expression matrix, or one file for each sample", "files"),
    Option("methylation", "methylation matrix, or one file for each sample", "files"),
    Option(
        "omic",
        "any other matrix, such as protein=rppa.tsv; repeat it for each. The name gives the kind: "
        f"{', '.join(kind.name for kind in KINDS)}, or else numbers to use as they are. "
        "A MuData file needs no name, and brings all its omics",
        "named-files",
    ),
    Option("sample_sheet", "table that renames files or columns to sample ids, such as GDC's", "file"),
    Option("feature_map", "table that maps array probes or other ids to gene symbols", "file"),
    Option("exclude_features", "list of genes, CpGs and other features to leave out", "file"),
    TISSUE,
)
CLINICAL_FILES = (
    Option(
        "clinical",
        "clinical table, or one for each cohort (default: the obs of any AnnData or MuData)",
        "files",
    ),
    Option("survival_table", "second clinical table, if survival is kept apart (as on Xena)", "file"),
    Option("label", "column with the known subtypes"),
    Option("classes", "the subtypes to use (default: all)", "list"),
    Option("time", "column with the survival time; or time to death and to last follow-up, as A,B"),
    Option("event", "column that says whether the patient died"),
    Option("event_value", "the value of that column that means death, where the codes do not tell"),
    Option(
        "time_unit",
        "unit of the time column (default: what the table says; else days, if the times are long enough)",
        choices=("days", "weeks", "months", "years"),
    ),
    Option("patient", "column that names the patient, if one can have several samples"),
    Option("keep", "use only the samples with these values in a column, as COLUMN=VALUE,VALUE"),
)
CONTROLS = (
    Option("control_expression", "expression of normal tissue or other tumours, from any platforms", "files"),
    Option(
        "control_methylation", "methylation of normal tissue or other tumours, from any platforms", "files"
    ),
    Option(
        "control_table", "table of each control's id and kind (default: the kind is the file's name)", "file"
    ),
    Option("controls", "samples of the matrices that are controls, by kind, as COLUMN=VALUE,VALUE"),
)
BATCH = Option(
    "batch",
    "column with each sample's batch or cohort, to correct for; or none, if all files are one batch "
    "(default: each matrix of an omic is a batch)",
)
ANNOTATION = Option("annotation", "Illumina manifest, GEO platform table or probe-gene table", "file")
