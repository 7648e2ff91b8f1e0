<tool id="deepautoglioma_within" name="DeepAutoGlioma within" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>fit the model again inside each known class, and say what each holds</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="environment" operation="operation_3659"/>
    <expand macro="run" stage="within" inputs="cohort model within covariates splitting"/>
    <inputs>
        <expand macro="cohort_and_model" after="cluster or discover, or from classify after them"/>
        <expand macro="within"/>
        <expand macro="covariates" help="Clinical columns that the risk score should add to, separated by commas: age,grade for example. Not for a model from discover."/>
        <section name="splitting" title="Cross-validation of survival">
            <param argument="--folds" type="integer" min="2" max="100" optional="true" label="Folds in each class" help="The model is refitted once for each. If empty: 10."/>
            <param argument="--repeats" type="integer" min="1" max="100" optional="true" label="Repeats" help="Times to split the patients anew. If empty: 1."/>
        </section>
    </inputs>
    <outputs>
        <expand macro="table" file="within" label="Verdict for each known class"/>
        <expand macro="figure_and_result" stage="within" label="Inside each known class"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <expand macro="test_cohort_and_model" model="cluster"/>
            <param name="within" value="sex"/>
            <section name="splitting">
                <param name="folds" value="3"/>
            </section>
            <expand macro="test_table" file="within" has="risk score[^\n]*C-index 0\.">
                <has_n_lines n="3"/>
            </expand>
            <expand macro="test_figure"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Subtypes often only repeat classes that are known, such as IDH status. This tool fits the whole model again inside
each class, and gives each a verdict.

- For survival subtypes: whether a risk score, and the subtypes, order the survival of the class's held-out
  patients, and whether the risk score adds to the clinical columns. Under 10 deaths are too few to tell.
- For discovered subtypes: whether the class holds groups of its own, or is one continuum.

The verdicts allow for the number of classes and tests.

**What it needs**

The cohort, a model that has been through *cluster* or *discover*, and the name of the clinical column of classes.

**What it returns**

- A table with each class's scores and verdict.
- A figure and a section for *report*.

@PIPELINE@
    ]]></help>
    <expand macro="citations"/>
</tool>
