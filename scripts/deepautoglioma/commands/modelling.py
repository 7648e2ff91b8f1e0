"""The commands that fit one more step. A setting that is left out follows the model's preset."""

from deepautoglioma.commands.inputs import ANNOTATION, BATCH, CLINICAL_FILES, CONTROLS, OMIC_FILES
from deepautoglioma.commands.option import COHORT, MODEL, Command, Option
from deepautoglioma.presets import SETTINGS

CLASSIFIERS = ("cnn", "ann", "linear", "discriminant", "logistic", "svm", "ridge", "forest")

TRAINING = (
    Option("activation", "of the hidden layers", choices=("relu", "elu", "tanh", "linear")),
    Option("epochs", "passes over the training samples", "int", low=1, high=100_000),
    Option("batch_size", "samples in each update", "int", low=2, high=4096),
    Option("optimizer", "how weights are updated", choices=("adam", "rmsprop", "sgd")),
    Option("learning_rate", "size of each update", "float", low=1e-9, high=1),
    Option("dropout", "share of units dropped in training", "float", low=0, high=0.9),
)
BUDGET = Option("budget", "features kept from each omic", "int", low=1)
CLINICAL_FEATURES = Option(
    "clinical_features", "clinical columns that the model reads beside the omics, such as age,grade", "list"
)
TIMES = Option("times", "years at which to give survival probabilities, such as 1,3,5", "list")

PREPARE = Command(
    "prepare",
    "read the tables, match patients and start a model",
    (
        *OMIC_FILES,
        *CLINICAL_FILES,
        Option("keep_without_survival", "keep patients whose survival is unknown, as for discover", "yes-no"),
        *CONTROLS,
        BATCH,
        Option("preset", "settings for all later stages", default="default", choices=tuple(SETTINGS)),
        Option("seed", "seed of every random choice (default: 0)", "int", default=0, low=0, high=2**31 - 1),
        Option("min_expression", "log2 expression under which a gene counts as off", "float"),
        Option("max_off", "drop genes that are off in this share of samples", "float", low=0.01, high=1),
        Option("max_missing", "drop features missing in more than this share", "float", low=0, high=0.99),
        Option("scaling", "how features are scaled", choices=("standard", "minmax", "robust")),
    ),
)
DIFFERENTIAL = Command(
    "differential",
    "find genes and CpGs that differ between subtypes",
    (
        COHORT,
        MODEL,
        Option(
            "test",
            "anova, or the paper's z rule read for each feature or across features",
            choices=("anova", "z-per-feature", "z-across-features"),
        ),
        Option("fdr", "false discovery rate for anova", "float", low=0, high=1),
        Option("z", "threshold for the z rules", "float", low=0),
        ANNOTATION,
    ),
)
SURVIVAL = Command(
    "survival",
    "screen genes and CpGs, or latent features, with Cox models",
    (
        COHORT,
        MODEL,
        Option("alpha", "a feature passes below this Wald p-value", "float", low=0, high=1),
        ANNOTATION,
    ),
)
PAIR = Command(
    "pair",
    "link promoter CpGs to their genes",
    (
        COHORT,
        MODEL,
        ANNOTATION,
        Option("regions", "what counts as promoter (default: TSS1500,TSS200,5'UTR,1stExon)", "list"),
        Option("average", "replace the CpGs by each gene's promoter mean", "yes-no"),
    ),
)
ENCODE = Command(
    "encode",
    "compress the omics into latent features",
    (
        COHORT,
        MODEL,
        Option("method", "how to compress", choices=("autoencoder", "pca", "icluster")),
        Option(
            "selection",
            "ranked: the best features up to the budget; strict: only those that passed every stage",
            choices=("ranked", "strict", "random", "all"),
        ),
        BUDGET,
        Option(
            "architecture",
            "denoising: ours; concatenated: the first paper's; tanh: the second paper's",
            choices=("denoising", "concatenated", "tanh"),
        ),
        Option("latent", "number of latent features", "int", low=2, high=2000),
        Option("hidden", "width of the hidden layers; 0 for as wide as the input", "int", low=0, high=20_000),
        *TRAINING,
        Option("l1", "penalty on weights", "float", low=0),
        Option("l2", "penalty on activations", "float", low=0),
    ),
)
K = Option("k", "number of subtypes; 0 lets the data choose", "int", low=0, high=10)
MAX_K = Option("max_k", "most subtypes to try", "int", low=2, high=10)
PENALTY = Option(
    "penalty", "ridge penalty of the risk score; 0 lets the data choose", "float", low=0, high=100
)
DISCOVER = Command(
    "discover",
    "find subtypes from the omics alone, and test whether they are groups",
    (
        COHORT,
        MODEL,
        K,
        MAX_K,
        BUDGET,
        Option("covariates", "clinical columns to compare the subtypes with (default: all)", "list"),
    ),
)
CLUSTER = Command(
    "cluster",
    "find survival subtypes and fit a risk score",
    (
        COHORT,
        MODEL,
        K,
        MAX_K,
        Option("adjust_for", "clinical columns that the subtypes should not repeat", "list"),
        TIMES,
        CLINICAL_FEATURES,
        PENALTY,
    ),
)
CLASSIFY = Command(
    "classify",
    "train a classifier of the known or the discovered subtypes",
    (
        COHORT,
        MODEL,
        Option("method", "kind of classifier", choices=CLASSIFIERS),
        Option("threshold", "least probability for a call", "float", low=0, high=1),
        Option("omics", "omics that svm, ridge and forest read, as NAME,NAME (default: all)"),
        Option("top_features", "features of each omic that the svm reads", "int", low=1),
        Option("limit_to", "matrices or lists of an external cohort: use only their features", "files"),
        CLINICAL_FEATURES,
        Option("convolutions", "convolution layers", "int", low=1, high=16),
        Option("filters", "filters in each convolution", "int", low=1, high=128),
        Option("kernel_size", "width of each filter", "int", low=1, high=15),
        Option("hidden", "width of the dense layer", "int", low=1, high=4096),
        *TRAINING,
    ),
)
