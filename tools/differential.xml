<tool id="deepautoglioma_differential" name="DeepAutoGlioma differential" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>find features that differ between subtypes</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="environment" operation="operation_3223"/>
    <expand macro="run" stage="differential" inputs="cohort model source settings"/>
    <inputs>
        <expand macro="cohort_and_model" after="DeepAutoGlioma prepare"/>
        <expand macro="annotation"/>
        <expand macro="settings">
            <param argument="--test" type="select" optional="true" label="Test" help="How a feature is found to differ between subtypes. If empty: anova (paper-lgg z-across-features, paper-gbm z-across-features).">
                <option value="anova">ANOVA with a false discovery rate</option>
                <option value="z-per-feature">z per feature: the paper's rule, read for each feature</option>
                <option value="z-across-features">z across features: the paper's rule, read across features</option>
            </param>
            <param argument="--fdr" type="float" min="0" max="1" optional="true" label="False discovery rate" help="For ANOVA: a feature passes below this. If empty: 0.05."/>
            <param argument="--z" type="float" min="0" optional="true" label="Threshold of z" help="For the z rules: a feature passes above this. If empty: 1."/>
        </expand>
    </inputs>
    <outputs>
        <expand macro="table" file="genes" label="Genes from differential"/>
        <expand macro="table" file="differential" label="Differential features"/>
        <expand macro="step_outputs" stage="differential" label="Top differential features"/>
    </outputs>
    <tests>
        <test expect_num_outputs="6">
            <expand macro="test_cohort_and_model" model="prepare"/>
            <conditional name="settings">
                <param name="choice" value="custom"/>
                <param name="fdr" value="0.0125"/>
            </conditional>
            <expand macro="test_table" file="genes" has="SIM\d+\tyes"/>
            <expand macro="test_figure"/>
            <expand macro="test_model" has="fdr\W+0\.0125"/>
        </test>
        <!-- A report section in the place of the model. -->
        <test expect_failure="true" expect_exit_code="2">
            <expand macro="test_cohort_and_model" model="result"/>
            <assert_stdout>
                <has_text_matching expression="^Error: .*result.zip.*model"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Scores every feature of every omic by how much it differs between the known subtypes. Nothing is thrown away here:
*encode* uses the scores to choose its features.

**What it needs**

The cohort, with a subtype column, and the model from *prepare*. With a CpG annotation, the table and the
figures name each CpG's gene.

**What it returns**

- Every feature with its statistics, and the gene list for *enrich*.
- A figure, a section for *report*, and the model to give to the next tool.

@PIPELINE@
    ]]></help>
    <expand macro="citations"/>
</tool>
