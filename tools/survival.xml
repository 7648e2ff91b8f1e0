<tool id="deepautoglioma_survival" name="DeepAutoGlioma survival" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>screen features with Cox models</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="environment" operation="operation_3659"/>
    <expand macro="run" stage="survival" inputs="cohort model source settings"/>
    <inputs>
        <expand macro="cohort_and_model" after="differential (to screen the omics) or from encode (latent features)"/>
        <expand macro="annotation"/>
        <expand macro="settings">
            <param argument="--alpha" type="float" min="0" max="1" optional="true" label="Significance level" help="A feature passes if the Wald p-value of its Cox model is below this. If empty: 0.05."/>
        </expand>
    </inputs>
    <outputs>
        <expand macro="table" file="genes" label="Genes from survival"/>
        <expand macro="table" file="survival" label="Cox screen"/>
        <expand macro="step_outputs" stage="survival" label="Features linked to survival"/>
    </outputs>
    <tests>
        <test expect_num_outputs="6">
            <expand macro="test_cohort_and_model" model="prepare"/>
            <expand macro="test_table" file="survival" has="cg\d{8}"/>
            <expand macro="test_table" file="genes" has="SIM\d+\tyes"/>
            <expand macro="test_figure"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Fits one Cox model for each feature, with Efron's handling of ties: those of every omic before *encode*, latent
features after it. If the cohort has no survival columns, the model is passed on and the report says so.

**What it needs**

The cohort and the model so far. With a CpG annotation, the table and the figure name each CpG's gene.

**What it returns**

- Each feature's coefficient, standard error, p-value and false discovery rate, and the gene list for *enrich*.
- A figure, a section for *report*, and the model to give to the next tool.

@PIPELINE@
    ]]></help>
    <expand macro="citations"/>
</tool>
