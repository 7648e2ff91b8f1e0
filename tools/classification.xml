<tool id="deepautoglioma_classification" name="DeepAutoGlioma classification" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>learn known subtypes, score the model and report, in one job</description>
    <macros>
        <import>macros.xml</import>
        <token name="@OF@">${label}</token>
    </macros>
    <expand macro="environment" operation="operation_2990"/>
    <expand macro="run" stage="run classification" inputs="expression methylation per_sample omic omic_files clinical label time event time_unit patients covariates clinical_features source gene_sets control_samples features preset folds repeats seed settings"/>
    <inputs>
        <expand macro="omics"/>
        <expand macro="clinical_table"/>
        <expand macro="label" optional="false" help="The clinical column with the known subtypes, named as in the table's header.">
            <expand macro="needed"/>
        </expand>
        <expand macro="survival_columns" purpose="Favours features that are linked to survival. "/>
        <expand macro="patients">
            <expand macro="classes"/>
            <expand macro="batch"/>
        </expand>
        <expand macro="covariates"/>
        <expand macro="clinical_features"/>
        <expand macro="annotation"/>
        <expand macro="gene_sets"/>
        <expand macro="controls"/>
        <expand macro="features"/>
        <expand macro="preset">
            <expand macro="classification_presets"/>
        </expand>
        <expand macro="splits"/>
        <expand macro="seed"/>
        <expand macro="filters"/>
    </inputs>
    <outputs>
        <expand macro="workflow_outputs" of="@OF@">
            <expand macro="table" file="predictions" label="Held-out predictions (@OF@)"/>
            <expand macro="table" file="metrics" label="Scores (@OF@)"/>
        </expand>
    </outputs>
    <tests>
        <!-- A misspelt covariate. The workflow's test is the one that succeeds. -->
        <test expect_failure="true" expect_exit_code="2">
            <param name="expression" value="expression.tsv" ftype="tabular"/>
            <param name="clinical" value="clinical.tsv" ftype="tabular"/>
            <param name="label" value="subtype"/>
            <param name="covariates" value="age,grde"/>
            <expand macro="test_refusal" says="[^\n]*grde[^\n]*grade"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Trains an autoencoder and a CNN to tell known tumour subtypes apart, scores them on held-out patients beside
simple baselines, and finds each subtype's markers and pathways. Every input is checked before training starts.

**What it needs**

At least one omic, and a clinical table with a subtype column. The help of *prepare* says how files are read.

**What it returns**

- The **Report**, a PDF that opens with the result in plain words.
- The **Model**, for *predict*. It holds summaries of the patients, but no ids or rows.
- **Scores** and **Held-out predictions**, from cross-validation that refits every step in each fold.
- The **Cohort**, for the tools that run one stage.
- **Tables**, with every table of every stage. *prepare/samples* says what became of each sample.
- **Vector figures**, with every figure as a PDF.

@PIPELINE@
    ]]></help>
    <expand macro="citations"/>
</tool>
