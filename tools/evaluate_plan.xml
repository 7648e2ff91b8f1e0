<tool id="deepautoglioma_evaluate_plan" name="DeepAutoGlioma plan evaluation" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>split an evaluation into separate jobs</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="environment" operation="operation_2409"/>
    <expand macro="run" stage="evaluate" inputs="cohort model covariates compare settings plan"/>
    <inputs>
        <expand macro="cohort_and_model" after="DeepAutoGlioma classify, or from a workflow"/>
        <expand macro="evaluation"/>
        <param argument="--plan" type="integer" value="10" min="1" max="1000" label="Number of jobs" help="How many jobs share the folds."/>
    </inputs>
    <outputs>
        <collection name="plans" type="list" label="Evaluation plans">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.json" directory="out/plans" format="json"/>
        </collection>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <expand macro="test_cohort_and_model" model="classify"/>
            <param name="plan" value="3"/>
            <output_collection name="plans" type="list" count="3"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Divides the work of *evaluate* into plans. Run *run evaluation part* on the collection, which starts one job
for each plan, and then *merge evaluation*. The result is that of *evaluate*.

**What it needs**

The cohort and the model from *classify*.

**What it returns**

A collection of plans.

@PIPELINE@
    ]]></help>
    <expand macro="citations"/>
</tool>
