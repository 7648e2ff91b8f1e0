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
            <param argument="--method" type="select" optional="true" label="Classifier">
                <option value="cnn">Convolutional network (CNN) on the latent features</option>
                <option value="ann">Dense network (ANN) on the latent features</option>
                <option value="linear">Stack of linear classifiers: the CNN's, without the network</option>
                <option value="discriminant">Linear discriminant on the latent features</option>
                <option value="logistic">Logistic regression on the latent features</option>
                <option value="svm">Linear SVM on the omics' features</option>
                <option value="ridge">Ridge logistic regression on the omics' features</option>
                <option value="forest">Random forest on the omics' features</option>
            </param>
            <param argument="--threshold" type="float" min="0" max="1" optional="true" label="Least probability for a call"/>
            <section name="simple" title="SVM, ridge and forest">
                <expand macro="text" argument="--omics" label="Omics to read" help="Their names, separated by commas: expression,protein for example. All, if empty."/>
                <param argument="--top-features" type="integer" min="1" optional="true" label="Features of each omic that the SVM reads"/>
                <param argument="--limit-to" type="data" format="@TABLES@" multiple="true" optional="true" label="Use only the features of these datasets" help="An external cohort's matrices, or lists of its features."/>
            </section>
            <section name="network" title="Shape of the network">
                <param argument="--convolutions" type="integer" min="1" max="16" optional="true" label="Convolution layers"/>
                <param argument="--filters" type="integer" min="1" max="128" optional="true" label="Filters in each convolution"/>
                <param argument="--kernel-size" type="integer" min="1" max="15" optional="true" label="Width of each filter"/>
                <param argument="--hidden" type="integer" min="1" max="4096" optional="true" label="Width of the dense layer"/>
            </section>
            <expand macro="training"/>
        </expand>
    </inputs>
    <outputs>
        <expand macro="table" file="genes" label="Genes from classify"/>
        <expand macro="table" file="contrasts" label="Contrasts between pairs of subtypes"/>
        <expand macro="table" file="markers" label="Markers of each subtype"/>
        <expand macro="step_outputs" stage="classify" label="Heat map of the markers"/>
    </outputs>
    <tests>
        <test expect_num_outputs="6">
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
