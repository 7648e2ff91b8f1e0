<tool id="deepautoglioma_report" name="DeepAutoGlioma report" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>gather the results into one PDF</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="environment" operation="operation_0337"/>
    <expand macro="run" stage="report" inputs="results title"/>
    <inputs>
        <param argument="--results" type="data" format="binary" multiple="true" optional="true" label="Report sections" help="Needed, though Galaxy marks it optional. Choose the 'Report section' of each tool that you ran."/>
        <expand macro="text" argument="--title" label="Title" help="If empty: the task, with its label or end point."/>
    </inputs>
    <outputs>
        <expand macro="summary_outputs" of="report"/>
        <data name="report" format="pdf" from_work_dir="out/report.pdf" label="Report"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="results" value="fitted/result.zip" ftype="zip"/>
            <param name="title" value="Zoë's &lt;b&gt;cohort"/>
            <expand macro="test_pdf"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Writes a PDF that opens with the result in plain words, goes on to each stage's figures and tables, and ends
with a methods paragraph that gives the settings, seed, versions and citations that were used.

**What it needs**

The report sections of any of the other tools.

**What it returns**

The PDF.

@PIPELINE@
    ]]></help>
    <expand macro="citations"/>
</tool>
