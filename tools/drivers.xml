<tool id="deepautoglioma_drivers" name="DeepAutoGlioma drivers" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>find genes driven by promoter methylation</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="environment" operation="operation_3465"/>
    <expand macro="run" stage="drivers" inputs="cohort model correlation alpha"/>
    <inputs>
        <expand macro="cohort_and_model" after="classify or cluster, in a chain that includes pair"/>
        <param argument="--correlation" type="float" value="-0.3" min="-1" max="0" label="Spearman's r between methylation and expression must be below"/>
        <param argument="--alpha" type="float" value="0.05" min="0" max="1" label="Wilcoxon's p between subtypes must be below"/>
    </inputs>
    <outputs>
        <expand macro="table" file="genes" label="Genes from drivers"/>
        <expand macro="table" file="drivers" label="Methylation-driven genes"/>
        <expand macro="figure_and_result" stage="drivers" label="Top methylation-driven genes"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <expand macro="test_cohort_and_model" model="cluster"/>
            <expand macro="test_table" file="genes" has="SIM00005\tyes"/>
            <expand macro="test_figure"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Finds genes whose expression falls as their promoter methylation rises, and whose methylation differs between
the subtypes. Beta mixtures name each gene's methylation states. The tests are descriptive, since the same data
formed the subtypes.

**What it needs**

A cohort with expression and methylation, and a model that has been through *pair* with an annotation.

**What it returns**

- Every gene tested with its statistics, and the gene list for *enrich*.
- A figure and a section for *report*.

@PIPELINE@
    ]]></help>
    <expand macro="citations"/>
</tool>
