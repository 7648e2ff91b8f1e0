<tool id="deepautoglioma_evaluate_merge" name="DeepAutoGlioma merge evaluation" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>gather the parts of a planned evaluation</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="environment" operation="operation_3436"/>
    <expand macro="run" stage="evaluate" inputs="cohort model merge"/>
    <inputs>
        <expand macro="cohort_and_model" after="DeepAutoGlioma classify, as given to plan evaluation"/>
        <param argument="--merge" type="data" format="binary" multiple="true" optional="true" label="Evaluation parts" help="The collection from run evaluation part."/>
    </inputs>
    <outputs>
        <expand macro="evaluation_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="10">
            <expand macro="test_cohort_and_model" model="classify"/>
            <param name="merge" value="fitted/part-1.zip,fitted/part-2.zip" ftype="zip"/>
            <expand macro="test_table" file="metrics" has="pipeline\tcv\taccuracy\t(0\.[89]|1)"/>
        </test>
        <test expect_failure="true" expect_exit_code="2">
            <expand macro="test_cohort_and_model" model="classify"/>
            <param name="merge" value="fitted/part-1.zip" ftype="zip"/>
            <assert_stdout>
                <has_text_matching expression="^Error: Missing"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Joins the parts into the result that *evaluate* would have given. A missing, repeated or foreign part is refused.

**What it needs**

The cohort and model that *plan evaluation* was given, and every part.

**What it returns**

- Scores with 95% intervals, and paired differences from the other models.
- Each patient's held-out prediction, and the calls in each fold for *covariates*.
- The markers that come back in most folds.
- For a risk score: its features, with their direction and how often the folds agree. The report also has held-out
  curves for low, middle and high risk, and predicted against observed survival.
- A figure, a section for *report*, and the model: as given, or refitted with the grid's choice.

@PIPELINE@
    ]]></help>
    <expand macro="citations"/>
</tool>
