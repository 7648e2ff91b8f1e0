"""The questions on the workflows' forms."""

from dev.workflows.native import Input


def _table(label: str, help: str, optional: bool = True) -> Input:
    return Input(label, help, optional=optional)


def _column(label: str, help: str, optional: bool = True) -> Input:
    return Input(label, help, "text", optional=optional)


EXPRESSION = _table("Expression matrix", "Genes by samples. Every omic is optional, but give at least one.")
METHYLATION = _table("Methylation matrix", "CpGs or genes by samples, as beta values or M-values.")
FURTHER_OMICS = Input(
    "Further omics",
    "A list of matrices, each named after its omic: copy-number, mutations, mirna, protein or any other. "
    "Name an .h5mu file 'all' to read all of its modalities.",
    "collection",
    True,
)
EXPRESSION_FILES = Input(
    "Expression files",
    "A collection with one file for each sample, or a matrix for each cohort.",
    "collection",
    True,
)
METHYLATION_FILES = Input(
    "Methylation files",
    "A collection with one file for each sample, or a matrix for each cohort.",
    "collection",
    True,
)
SAMPLE_SHEET = _table("Sample sheet", "For files from GDC, which are not named after their samples.")
FEATURE_MAP = _table("Probe table", "For expression arrays or other ids: a table that maps them to symbols.")
CONTROL_EXPRESSION = _table(
    "Expression of controls",
    "Normal tissue or look-alike tumours, for the model to decline.",
)
CONTROL_METHYLATION = _table(
    "Methylation of controls", "Normal tissue or look-alike tumours, as for expression."
)
CONTROL_TABLE = _table("Kind of each control", "Sample ids and kinds. If unset, a file's name is the kind.")
CONTROLS = _column(
    "Controls among the samples", "COLUMN=VALUE,VALUE of the clinical table. Normal tissue is found unasked."
)
CLINICAL = _table("Clinical table", "One row for each patient or sample.", optional=False)
OUTCOMES = _table(
    "Clinical table", "If the model reads clinical features, or to validate it on known outcomes."
)
MORE_CLINICAL = Input(
    "Clinical tables of further cohorts", "A collection. Name the outcome columns alike.", "collection", True
)
BATCH = _column(
    "Batch column", "To correct for. If empty, each matrix of an omic is a batch; write none if they are one."
)
SURVIVAL_TABLE = _table("Survival table", "Only if survival is kept apart from the clinical table.")
LABEL = _column("Subtype column", "Name of the clinical column with the known subtypes.")
TIME = _column("Survival time column", "Name of the column with the time to death or to last follow-up.")
EVENT = _column("Survival event column", "Name of the column that says whether the patient died.")
TIME_UNIT = Input("Unit of survival time", "If unset: as the table says, or days.", "choice", optional=True)
COVARIATES = _column(
    "Covariate columns", "Clinical columns to compare with, separated by commas: age,grade for example."
)
CLINICAL_FEATURES = _column(
    "Clinical features", "Clinical columns for the model to read beside the omics: age,grade for example."
)
K = Input("Number of subtypes", "From 2 to 10. If unset, the data choose.", "integer", optional=True)
ADJUST_FOR = _column(
    "Columns to adjust for", "Clinical columns that the subtypes should not repeat: IDH status, say."
)
WITHIN = _column(
    "Known classes to look inside", "A clinical column. Each of its classes gets a model and a verdict."
)
ANNOTATION = _table("CpG annotation", "Illumina's manifest or a probe-gene table, to link CpGs to genes.")
GENE_SETS = _table("Gene sets", "A GMT file (GO, KEGG, Reactome), to find pathways.")
PRESET = Input("Preset", "Keep the default unless you want to repeat a paper.", "choice", default="default")
MODEL = Input("Model", "From any workflow that learns, finds or discovers subtypes.", formats=("zip",))
COHORT = Input(
    "Cohort", "The one that the model was trained on. To upload it, set its type to h5mu.", formats=("h5mu",)
)
JOBS = Input("Number of jobs", "How many jobs share the folds.", "integer", default=10)
