<tool id="deepautoglioma_prognosis" name="DeepAutoGlioma prognosis" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>find survival subtypes, test and explain them, in one job</description>
    <macros>
        <import>macros.xml</import>
        <token name="@OF@">${time}</token>
    </macros>
    <expand macro="environment" operation="operation_3659"/>
    <expand macro="run" stage="run prognosis" inputs="expression methylation per_sample omic omic_files clinical time event time_unit patients covariates clinical_features k adjust_for within times source gene_sets control_samples features preset folds repeats seed settings"/>
    <inputs>
        <expand macro="omics"/>
        <expand macro="clinical_table"/>
        <expand macro="survival_columns" optional="false">
            <expand macro="needed"/>
        </expand>
        <expand macro="patients">
            <expand macro="batch"/>
        </expand>
        <expand macro="covariates"/>
        <expand macro="clinical_features"/>
        <expand macro="k"/>
        <expand macro="adjust_for"/>
        <expand macro="within"/>
        <expand macro="times"/>
        <expand macro="annotation"/>
        <expand macro="gene_sets"/>
        <expand macro="controls"/>
        <expand macro="features"/>
        <expand macro="preset">
            <expand macro="prognosis_presets"/>
        </expand>
        <expand macro="splits"/>
        <expand macro="seed"/>
        <expand macro="filters"/>
    </inputs>
    <outputs>
        <expand macro="workflow_outputs" of="@OF@">
            <data name="subtypes_table" format="tabular" from_work_dir="out/subtypes.tsv" label="Survival subtypes (@OF@)"/>
            <expand macro="table" file="predictions" label="Held-out predictions (@OF@)"/>
            <expand macro="table" file="metrics" label="Scores (@OF@)"/>
        </expand>
    </outputs>
    <tests>
        <!-- A table in the place of gene sets. The workflow's test is the one that succeeds. -->
        <test expect_failure="true" expect_exit_code="2">
            <param name="expression" value="expression.tsv" ftype="tabular"/>
            <param name="clinical" value="clinical.tsv" ftype="tabular"/>
            <param name="time" value="os_days"/>
            <param name="event" value="os_event"/>
            <param name="gene_sets" value="new-expression.tsv" ftype="tabular"/>
            <expand macro="test_refusal" says="[^\n]*new-expression.tsv"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Finds groups of patients that differ in survival, tests whether they hold in held-out patients and add to clinical
variables, and looks for the genes and pathways behind them. Every input is checked before training starts.

**What it needs**

At least one omic, and a clinical table with survival columns. The help of *prepare* says how files are read.

**What it returns**

- The **Report**, a PDF that opens with the result in plain words.
- The **Model**, for *predict*. It holds summaries of the patients, but no ids or rows.
- **Survival subtypes**, named S1, S2, ... from lowest to highest risk, with each patient's risk score.
- **Scores** and **Held-out predictions**, from cross-validation that refits every step in each fold.
- The **Cohort**, for the tools that run one stage.
- **Tables**, with every table of every stage. *prepare/samples* says what became of each sample.
- **Vector figures**, with every figure as a PDF.

@PIPELINE@
    ]]></help>
    <expand macro="citations"/>
</tool>
