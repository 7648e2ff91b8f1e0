<tool id="deepautoglioma_pair" name="DeepAutoGlioma pair" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>link promoter CpGs to their genes</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="environment" operation="operation_3207"/>
    <expand macro="run" stage="pair" inputs="cohort model source settings"/>
    <inputs>
        <expand macro="cohort_and_model"/>
        <expand macro="annotation"/>
        <expand macro="settings">
            <expand macro="text" argument="--regions" label="Regions that count as promoter" help="Separated by commas, from TSS1500, TSS200, 5'UTR, 1stExon, Body and 3'UTR. The first four, if empty. Or unstated, for an annotation of promoter CpGs that has no regions."/>
            <param argument="--average" type="select" optional="true" label="Average the CpGs" help="Replaces the CpGs by each gene's promoter mean. If empty: no (paper-prognosis yes).">
                <option value="yes">Yes</option>
                <option value="no">No</option>
            </param>
        </expand>
    </inputs>
    <outputs>
        <expand macro="table" file="genes" label="Genes from pair"/>
        <expand macro="table" file="pair" label="Gene and CpG pairs"/>
        <expand macro="step_outputs" stage="pair" label="Promoter methylation against expression"/>
    </outputs>
    <tests>
        <test expect_num_outputs="6">
            <expand macro="test_cohort_and_model" model="prepare"/>
            <conditional name="source">
                <param name="choice" value="server"/>
                <param name="annotation" value="simulated"/>
            </conditional>
            <conditional name="settings">
                <param name="choice" value="custom"/>
                <param name="regions" value="5'UTR,TSS200"/>
            </conditional>
            <expand macro="test_table" file="pair" has="cg\d{8}"/>
            <expand macro="test_model" has="5'UTR"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Links each CpG in a promoter to its gene, so that *encode* can favour genes with both expression and methylation
and *drivers* can test them. Without an annotation, the model is passed on and the report says so.

**What it needs**

The cohort, the model so far and, if you have one, a CpG annotation.

**What it returns**

- The pairs, and the gene list for *enrich*.
- A figure, a section for *report*, and the model to give to the next tool.

@PIPELINE@
    ]]></help>
    <expand macro="citations"/>
</tool>
