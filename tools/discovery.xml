<tool id="deepautoglioma_discovery" name="DeepAutoGlioma discovery" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>find subtypes without any outcome and describe them, in one job</description>
    <macros>
        <import>macros.xml</import>
        <token name="@OF@">discovery on ${on_string}</token>
    </macros>
    <expand macro="environment" operation="operation_3432"/>
    <expand macro="run" stage="run discovery" inputs="expression methylation per_sample omic omic_files clinical time event time_unit patients covariates k within source gene_sets control_samples features seed settings"/>
    <inputs>
        <expand macro="omics"/>
        <expand macro="clinical_table" help="Only to compare the subtypes with its columns."/>
        <expand macro="survival_columns" purpose="Only to compare the subtypes' survival. "/>
        <expand macro="patients">
            <expand macro="batch"/>
        </expand>
        <expand macro="covariates" help="Clinical columns to compare with, separated by commas. All, if empty."/>
        <expand macro="k"/>
        <expand macro="within"/>
        <expand macro="annotation"/>
        <expand macro="gene_sets"/>
        <expand macro="controls"/>
        <expand macro="features"/>
        <expand macro="seed"/>
        <expand macro="filters"/>
    </inputs>
    <outputs>
        <expand macro="workflow_outputs" of="@OF@">
            <expand macro="table" file="subtypes" label="Subtypes (@OF@)"/>
        </expand>
    </outputs>
    <tests>
        <!-- Columns without their table. The workflow's test is the one that succeeds. -->
        <test expect_failure="true" expect_exit_code="2">
            <param name="expression" value="expression.tsv" ftype="tabular"/>
            <param name="covariates" value="age"/>
            <expand macro="test_refusal" says="[^\n]*Clinical table"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Finds groups of patients in the omics alone, tests whether they are groups or slices of a continuum, and describes
their markers and pathways.

**What it needs**

At least one omic, of 20 patients or more. The help of *prepare* says how files are read.

**What it returns**

- The **Report**, a PDF that opens with the verdict.
- The **Model**, for *predict*. It calls nobody if there were no groups.
- **Subtypes**, named C1, C2, ...
- The **Cohort**, for the tools that run one stage.
- **Tables**, with every table of every stage. *prepare/samples* says what became of each sample.
- **Vector figures**, with every figure as a PDF.

@PIPELINE@
    ]]></help>
    <expand macro="citations"/>
</tool>
