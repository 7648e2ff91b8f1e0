<tool id="deepautoglioma_prepare" name="DeepAutoGlioma prepare" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>read the tables, match patients and start a model</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="environment" operation="operation_2409"/>
    <expand macro="run" stage="prepare" inputs="expression methylation per_sample omic omic_files clinical label time event time_unit patients control_samples features preset seed settings"/>
    <inputs>
        <expand macro="omics"/>
        <expand macro="clinical" help="One row for each patient or sample. Name a subtype column, the two survival columns, or all three. Only discover needs none.">
            <param argument="--keep-without-survival" type="select" optional="true" label="Keep patients whose survival is unknown" help="For discover. Otherwise they are left out, unless a subtype column is named.">
                <option value="yes">Yes</option>
                <option value="no">No</option>
            </param>
            <expand macro="batch"/>
        </expand>
        <expand macro="controls"/>
        <expand macro="features"/>
        <expand macro="preset">
            <expand macro="classification_presets"/>
            <expand macro="prognosis_presets"/>
        </expand>
        <expand macro="seed"/>
        <expand macro="filters"/>
    </inputs>
    <outputs>
        <expand macro="table" file="features" label="Features used and left out"/>
        <expand macro="table" file="samples" label="Samples used and left out"/>
        <data name="cohort" format="h5mu" from_work_dir="out/cohort.h5mu" label="Cohort"/>
        <expand macro="step_outputs" stage="prepare" label="Quality control"/>
    </outputs>
    <tests>
        <test expect_num_outputs="7">
            <repeat name="omic">
                <param name="omic_name" value="protéines (RPPA)"/>
                <param name="matrix" value="protein.tsv" ftype="tabular"/>
            </repeat>
            <param name="omic_files">
                <collection type="list">
                    <element name="copy number" value="copy-number.tsv" ftype="tabular"/>
                </collection>
            </param>
            <param name="clinical" value="clinical.tsv" ftype="tsv"/>
            <param name="label" value="subtype"/>
            <param name="preset" value="paper-gbm"/>
            <conditional name="settings">
                <param name="choice" value="custom"/>
                <param name="max_missing" value="0.45"/>
            </conditional>
            <expand macro="test_table" file="samples" has="P0001\t">
                <has_text_matching expression="^.*\tcopy number\tprotéines \(RPPA\)"/>
                <has_n_lines n="121"/>
            </expand>
            <expand macro="test_figure"/>
            <expand macro="test_model" has="max_missing\W+0\.45"/>
        </test>
        <test expect_num_outputs="7">
            <param name="expression" value="expression.tsv" ftype="tabular"/>
            <param name="clinical" value="clinical.tsv" ftype="tsv"/>
            <param name="label" value="subtype"/>
            <section name="patients">
                <param name="clinical_files">
                    <collection type="list">
                        <element name="new patients" value="new-clinical.tsv" ftype="tsv"/>
                    </collection>
                </param>
                <param name="batch" value="batch"/>
            </section>
            <section name="control_samples">
                <param name="control_expression" value="normal-expression.tsv" ftype="tabular"/>
                <param name="control_expression_files">
                    <collection type="list">
                        <element name="look-alike" value="look-alike-expression.tsv" ftype="tabular"/>
                    </collection>
                </param>
            </section>
            <expand macro="test_table" file="samples" has="H0001\tno\tused only as a control: normal\t">
                <has_text text="used only as a control: look-alike" n="12"/>
                <has_n_lines n="175"/>
            </expand>
            <expand macro="test_model" has="batch offsets"/>
        </test>
        <!-- Free text arrives as typed, and the message names the user's file. -->
        <test expect_failure="true" expect_exit_code="2">
            <param name="expression" value="expression.tsv" ftype="tabular"/>
            <param name="clinical" value="clinical.tsv" ftype="tsv"/>
            <param name="label" value="l'été &quot;$(id)&quot;;=#"/>
            <assert_stdout>
                <has_text_matching expression="^Error: clinical.tsv"/>
                <has_text text="l'été &quot;$(id)&quot;;=#"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Reads omics and clinical tables as they come from Xena, cBioPortal, GDC, GEO, Firehose, CGGA, R, Python or
Excel. It matches their patients (TCGA barcodes of any length), accounts for every sample, checks
quality, and starts a model with its filter, imputation and scaling.

**What it needs**

- At least one omic: expression, methylation, or any further matrices, such as copy number, mutations, miRNA or
  protein. A patient may lack some of them. Expression and methylation may come as one file for each sample.
- A clinical table, and the names of its subtype column, its survival columns, or both. An AnnData (.h5ad) or
  MuData (.h5mu) file can be given as a matrix, and its ``obs`` then serves as the clinical table. To *discover*
  subtypes, the omics are enough.
- If you have them, controls: normal tissue, and tumours that could be mistaken for yours. The model learns to
  make no call on these. A kind counts as normal tissue if its name says so, and the report lists which do.

To merge cohorts, give their matrices as a collection. Each matrix is then a batch, as is each value of a batch
column. The model corrects for batch, and the report shows the samples before and after. Batches that share no
subtype are refused. New patients need no batch.

A further omic's name says how it is checked and scaled:

=============== ==========================================
Name            Values
=============== ==========================================
``copy-number`` GISTIC calls, log ratios or copies
``mutations``   0 or 1 for each gene, not a MAF or VCF
``mirna``       counts or reads per million, logged or not
``lncrna``      counts or TPM, logged or not
``protein``     levels on a log scale, as from RPPA
any other       numbers, used as they are
=============== ==========================================

**What it returns**

- The cohort, which every later tool reads.
- A row for every sample saying whether it is used and why, and an account of the features.
- A figure, a section for *report*, and the model to give to the next tool.

@PIPELINE@
    ]]></help>
    <expand macro="citations"/>
</tool>
