<tool id="deepautoglioma_evaluate" name="DeepAutoGlioma evaluate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>score the model on patients that it has not seen</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="environment" operation="operation_2238"/>
    <expand macro="run" stage="evaluate" inputs="cohort model covariates compare settings"/>
    <inputs>
        <expand macro="cohort_and_model" after="DeepAutoGlioma classify, or from a workflow"/>
        <expand macro="evaluation"/>
    </inputs>
    <outputs>
        <expand macro="evaluation_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="10">
            <expand macro="test_cohort_and_model" model="classify"/>
            <param name="compare" value="shuffled"/>
            <conditional name="settings">
                <param name="choice" value="custom"/>
                <param name="folds" value="2"/>
            </conditional>
            <expand macro="test_table" file="comparisons" has="shuffled"/>
            <expand macro="test_table" file="metrics" has="pipeline\tcv\taccuracy\t(0\.[89]|1)"/>
            <expand macro="test_table" file="stability" has="Type A\t"/>
            <expand macro="test_figure"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Refits every step of the model, from the filter to the classifier, inside each fold, and scores it on the
patients left out. Each patient counts once. Simple baselines, your model without its networks, and any clinical
columns that you name are scored in the same folds, and the report says which of them your model beats.
To spread a long evaluation over a cluster, use *plan evaluation* instead.

**What it needs**

The cohort and the model from *classify*.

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
