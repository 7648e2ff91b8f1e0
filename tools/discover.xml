<tool id="deepautoglioma_discover" name="DeepAutoGlioma discover" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>find subtypes from the omics alone, and test whether they are groups</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="environment" operation="operation_3432"/>
    <expand macro="run" stage="discover" inputs="cohort model k covariates settings"/>
    <inputs>
        <expand macro="cohort_and_model" after="prepare, or from pair after it"/>
        <expand macro="k"/>
        <expand macro="covariates" help="Clinical columns to compare with, separated by commas. All, if empty."/>
        <expand macro="settings">
            <param argument="--max-k" type="integer" min="2" max="10" optional="true" label="Most subtypes to try" help="When the data choose, every number from 2 to this is tried. If empty: 6."/>
            <param argument="--budget" type="integer" min="1" optional="true" label="Features of each omic" help="Only this many of the most variable are read. If empty: 2000."/>
        </expand>
    </inputs>
    <outputs>
        <expand macro="table" file="subtypes" label="Discovered subtypes"/>
        <expand macro="table" file="covariates" label="Subtypes against clinical columns"/>
        <expand macro="table" file="counts" label="Clinical columns in each subtype"/>
        <expand macro="step_outputs" stage="discover" label="Consensus matrix"/>
    </outputs>
    <tests>
        <test expect_num_outputs="7">
            <expand macro="test_cohort_and_model" model="prepare"/>
            <param name="k" value="2"/>
            <param name="covariates" value="age"/>
            <expand macro="test_table" file="subtypes" has="\tC2\n">
                <not_has_text text="C3"/>
            </expand>
            <expand macro="test_table" file="covariates" has="\nage\t">
                <has_n_lines n="2"/>
            </expand>
            <expand macro="test_figure"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Groups the patients by consensus clustering of their omics, and names the groups C1, C2, ... No label or survival
time plays a part, and an omic that shows only noise is not used.

Any clustering will slice a continuum, so the tool also tests for a gap between the groups. If it finds none, it
says so, and the model gives new patients no subtype.

**What it needs**

The cohort, of at least 20 patients, and a model from *prepare* or *pair*. A clinical table is optional.

**What it returns**

- Each sample's subtype, and the subtypes against any clinical columns.
- The consensus matrix, and a section for *report* with the choice of k, each subtype's stability and any survival
  curves.
- The model to give to *classify*, which finds the markers and lets it call new patients.

@PIPELINE@
    ]]></help>
    <expand macro="citations"/>
</tool>
