<tool id="deepautoglioma_covariates" name="DeepAutoGlioma covariates" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>compare the subtypes with clinical variables</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="environment" operation="operation_3659"/>
    <expand macro="run" stage="covariates" inputs="predictions source covariates"/>
    <inputs>
        <param argument="--predictions" type="data" format="tabular,tsv" optional="true" label="Calls" help="'Calls in each fold' from evaluate, or 'Predictions' from predict."/>
        <conditional name="source">
            <param name="choice" type="select" label="Where are the clinical variables?">
                <option value="cohort" selected="true">In the cohort that the model was trained on</option>
                <option value="table">In the clinical table of new patients</option>
            </param>
            <when value="cohort">
                <expand macro="cohort"/>
            </when>
            <when value="table">
                <expand macro="clinical" help="One row for each patient or sample.">
                    <expand macro="tissue"/>
                </expand>
            </when>
        </conditional>
        <expand macro="covariates"/>
    </inputs>
    <outputs>
        <expand macro="table" file="covariates" label="Subtypes against clinical variables"/>
        <expand macro="table" file="counts" label="Clinical variables in each subtype"/>
        <expand macro="table" file="cox" label="Multivariate Cox model"/>
        <expand macro="table" file="models" label="Omics against clinical models"/>
        <expand macro="table" file="strata" label="C-index within clinical groups"/>
        <expand macro="figure_and_result" stage="covariates" label="Forest plot"/>
    </outputs>
    <tests>
        <test expect_num_outputs="8">
            <param name="predictions" value="fitted/predictions.tsv" ftype="tsv"/>
            <conditional name="source">
                <param name="choice" value="table"/>
                <param name="clinical" value="new-clinical.tsv" ftype="tabular"/>
                <param name="time" value="os_days"/>
                <param name="event" value="os_event"/>
            </conditional>
            <param name="covariates" value="age,sex"/>
            <expand macro="test_table" file="covariates" has="\nage\t"/>
            <expand macro="test_table" file="counts" has="\nage\tmedian\t"/>
            <expand macro="test_table" file="cox" has="sex"/>
            <expand macro="test_figure"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Asks whether the subtypes add to what the clinic already knows. It tests each clinical column against the
subtypes, fits a multivariate Cox model, and compares omics-only, clinical-only and combined models on held-out
patients. It says so when the subtypes merely repeat a known variable.

**What it needs**

Held-out calls, with the cohort or a clinical table that has survival, and the names of the columns to compare.

**What it returns**

- The counts, the tests, the hazard ratios and the models' C-indices, overall and within each clinical group.
- A forest plot and a section for *report*.

@PIPELINE@
    ]]></help>
    <expand macro="citations"/>
</tool>
