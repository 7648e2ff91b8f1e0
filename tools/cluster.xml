<tool id="deepautoglioma_cluster" name="DeepAutoGlioma cluster" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>find survival subtypes and fit a risk score</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="environment" operation="operation_3432"/>
    <expand macro="run" stage="cluster" inputs="cohort model adjust_for clinical_features settings"/>
    <inputs>
        <expand macro="cohort_and_model" after="encode, or from survival after it"/>
        <expand macro="adjust_for"/>
        <expand macro="clinical_features"/>
        <expand macro="settings">
            <expand macro="k"/>
            <param argument="--max-k" type="integer" min="2" max="10" optional="true" label="Most subtypes to try" help="When the data choose, every number from 2 to this is tried. If empty: 6."/>
            <expand macro="times"/>
            <param argument="--penalty" type="float" min="0" max="100" optional="true" label="Penalty of the risk score" help="A lower one, such as 0.3, lets the score read more than the largest differences between tumours. If empty or 0: the data choose."/>
        </expand>
    </inputs>
    <outputs>
        <expand macro="table" file="subtypes" label="Survival subtypes"/>
        <expand macro="step_outputs" stage="cluster" label="Choice of subtypes"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <expand macro="test_cohort_and_model" model="encode"/>
            <param name="clinical_features" value="age,grade"/>
            <conditional name="settings">
                <param name="choice" value="custom"/>
                <param name="k" value="4"/>
            </conditional>
            <expand macro="test_table" file="subtypes" has="\tS4\t">
                <not_has_text text="S5"/>
            </expand>
            <expand macro="test_figure"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Groups the patients by K-means on the latent features that are linked to survival, and names the groups S1,
S2, ... from lowest to highest risk. It also fits a continuous risk score, which can read clinical columns such
as age beside the omics. Whether the groups hold in unseen patients is a question for *evaluate*.

**What it needs**

The cohort, with survival columns, and a model that has been through *encode*.

**What it returns**

- Each patient's subtype and risk.
- A figure, a section for *report*, and the model to give to the next tool.

@PIPELINE@
    ]]></help>
    <expand macro="citations"/>
</tool>
