"""The commands that explain subtypes."""

from deepautoglioma.commands.evaluation import COVARIATES
from deepautoglioma.commands.inputs import CLINICAL_FILES, TISSUE
from deepautoglioma.commands.option import COHORT, MODEL, Command, Option

GENE_SETS = Option("gene_sets", "GMT files, such as GO, KEGG or Reactome", "files")

COVARIATES_COMMAND = Command(
    "covariates",
    "compare the subtypes with clinical variables",
    (
        Option(
            "predictions", "folds.tsv from evaluate, or predictions.tsv from predict", "file", required=True
        ),
        Option("cohort", "cohort.h5mu, from prepare; or give a clinical table", "file"),
        *CLINICAL_FILES,
        TISSUE,
        COVARIATES,
    ),
)
KNOWN_CLASSES = Option("within", "clinical column of known classes, each of which gets its own verdict")
WITHIN = Command(
    "within",
    "fit the model again inside each known class, and say what each holds",
    (
        COHORT,
        MODEL,
        KNOWN_CLASSES,
        COVARIATES,
        Option("folds", "number of folds in each class (default: 10)", "int", low=2, high=100),
        Option("repeats", "times to repeat the splitting (default: 1)", "int", low=1, high=100),
    ),
)
DRIVERS = Command(
    "drivers",
    "find genes whose promoter methylation drives their expression",
    (
        COHORT,
        MODEL,
        Option(
            "correlation", "Spearman's r must be below this (default: -0.3)", "float", -0.3, low=-1, high=0
        ),
        Option("alpha", "Wilcoxon's p must be below this (default: 0.05)", "float", 0.05, low=0, high=1),
    ),
)
ENRICH = Command(
    "enrich",
    "find the pathways of each subtype and of the risk score, or of a list of genes",
    (
        Option(
            "cohort", "cohort.h5mu, from prepare; with --model, whole rankings of genes are tested", "file"
        ),
        Option("model", "model.zip, whose subtypes and risk score rank the genes", "file"),
        Option("ranked_omic", "the omic to rank (default: the first with genes of the sets)"),
        Option(
            "genes",
            "a list to test: genes.tsv, from differential, survival, pair, classify or drivers",
            "file",
        ),
        GENE_SETS,
        Option("fdr", "false discovery rate (default: 0.05)", "float", 0.05, low=0, high=1),
        Option("min_size", "smallest gene set to test (default: 5)", "int", 5, low=1),
        Option("max_size", "largest gene set to test (default: 500)", "int", 500, low=1),
    ),
)
