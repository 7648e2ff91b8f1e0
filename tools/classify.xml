<tool id="deepautoglioma_classify" name="DeepAutoGlioma classify" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>train a classifier of the subtypes</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="environment" operation="operation_2990"/>
    <expand macro="run" stage="classify" inputs="cohort model clinical_features settings"/>
    <inputs>
        <expand macro="cohort_and_model" after="encode (known subtypes) or from cluster (survival subtypes)"/>
        <expand macro="clinical_features"/>
        <expand macro="settings">
            <param argument="--method" type="select" optional="true" label="Classifier" help="If none is chosen: the CNN for known subtypes, the SVM for survival subtypes, and ridge for discovered or adjusted ones. The values given below for the network are the CNN's.">
                <option value="cnn">Convolutional network (CNN) on the latent features</option>
                <option value="ann">Dense network (ANN) on the latent features</option>
                <option value="linear">Stack of linear classifiers: the CNN's, without the network</option>
                <option value="discriminant">Linear discriminant on the latent features</option>
                <option value="logistic">Logistic regression on the latent features</option>
                <option value="svm">Linear SVM on the omics' features</option>
                <option value="ridge">Ridge logistic regression on the omics' features</option>
                <option value="forest">Random forest on the omics' features</option>
            </param>
            <param argument="--threshold" type="float" min="0" max="1" optional="true" label="Least probability for a call" help="A higher one gives fewer and surer calls. If empty: 0.8."/>
            <section name="simple" title="SVM, ridge and forest">
                <expand macro="text" argument="--omics" label="Omics to read" help="Their names, separated by commas: expression,protein for example. All, if empty."/>
                <param argument="--top-features" type="integer" min="1" optional="true" label="Features for the SVM" help="It reads this many of the best of each omic. If empty: 100."/>
                <expand macro="table_file" argument="--limit-to" multiple="true" label="Use only the features of these datasets" help="An external cohort's matrices, or lists of its features."/>
            </section>
            <section name="network" title="Shape of the network">
                <param argument="--convolutions" type="integer" min="1" max="16" optional="true" label="Convolution layers" help="How many the CNN has. If empty: 2 (paper-lgg 8, paper-gbm 8)."/>
                <param argument="--filters" type="integer" min="1" max="128" optional="true" label="Filters in each convolution" help="Patterns that each layer learns. If empty: 4 (paper-lgg 1, paper-gbm 1)."/>
                <param argument="--kernel-size" type="integer" min="1" max="15" optional="true" label="Width of each filter" help="Neighbouring latent features that a filter reads at once. If empty: 3."/>
                <param argument="--hidden" type="integer" min="1" max="4096" optional="true" label="Width of the dense layer" help="Units in the layer before the output. If empty: 32 (paper-lgg 100, paper-gbm 100)."/>
            </section>
            <expand macro="training"
                activation="If empty: relu (paper-gbm elu)."
                epochs="If empty: 20 (paper-lgg 2000, paper-gbm 2000)."
                batch_size="If empty: 32 (paper-lgg 64, paper-gbm 64)."
                optimizer="If empty: adam (paper-lgg rmsprop, paper-gbm rmsprop)."
                learning_rate="If empty: 0.01 (paper-lgg 0.001, paper-gbm 0.001)."
                dropout="If empty: 0 (paper-lgg 0.2, paper-gbm 0.2)."/>
        </expand>
    </inputs>
    <outputs>
        <expand macro="table" file="genes" label="Genes from classify"/>
        <expand macro="table" file="contrasts" label="Contrasts between pairs of subtypes"/>
        <expand macro="table" file="markers" label="Markers of each subtype"/>
        <expand macro="step_outputs" stage="classify" label="Heat map of the markers"/>
    </outputs>
    <tests>
        <test expect_num_outputs="7">
            <expand macro="test_cohort_and_model" model="pair"/>
            <conditional name="settings">
                <param name="choice" value="custom"/>
                <param name="method" value="svm"/>
                <section name="simple">
                    <param name="omics" value="expression"/>
                    <param name="limit_to" value="new-expression.tsv" ftype="tabular"/>
                </section>
            </conditional>
            <expand macro="test_table" file="markers" has="SIM\d+">
                <not_has_text text="cg000"/>
            </expand>
            <expand macro="test_table" file="contrasts" has="Type A\tType B\texpression\tSIM\d+"/>
            <expand macro="test_figure"/>
            <expand macro="test_model" has="svm"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Trains a classifier with calibrated probabilities on all usable samples: of the subtypes that *cluster* found
if the model has any, otherwise of the cohort's subtype column. It gives no scores, since it has seen every
sample: use *evaluate* for those.

**What it needs**

The cohort and the model so far. The networks need a model that has been through *encode*.

**What it returns**

- Each subtype's markers, ranked against its nearest other subtype, and the gene list for *enrich*.
- The features that best separate each pair of subtypes.
- A figure, a section for *report*, and the finished model for *evaluate* and *predict*. It holds summaries of the
  patients but no ids or rows. The papers' autoencoders can memorise patients, so treat their models like the data.

@PIPELINE@
    ]]></help>
    <expand macro="citations"/>
</tool>
