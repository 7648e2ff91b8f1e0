<tool id="deepautoglioma_evaluate_part" name="DeepAutoGlioma run evaluation part" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>run one job of a planned evaluation</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="environment" operation="operation_2238"/>
    <expand macro="run" stage="evaluate" inputs="cohort model part"/>
    <inputs>
        <expand macro="cohort_and_model" after="DeepAutoGlioma classify, as given to plan evaluation"/>
        <param argument="--part" type="data" format="json" label="Plan" help="Choose the whole collection of plans, to start one job for each."/>
    </inputs>
    <outputs>
        <data name="finished" format="binary" from_work_dir="out/part.zip" label="Evaluation part"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <expand macro="test_cohort_and_model" model="classify"/>
            <param name="part" value="fitted/plan.json" ftype="json"/>
            <output name="finished" ftype="binary">
                <assert_contents>
                    <has_size min="1000"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Refits and scores the model in the folds of one plan. If a part fails, rerun that part alone and let Galaxy
resume the jobs that wait for it.

**What it needs**

The cohort and model that *plan evaluation* was given, and its plans.

**What it returns**

One part for *merge evaluation*.

@PIPELINE@
    ]]></help>
    <expand macro="citations"/>
</tool>
