<tool id="deepautoglioma_predict" name="DeepAutoGlioma predict" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>call new samples with a ready glioma model, or your own</description>
    <macros>
        <import>macros.xml</import>
        <token name="@OF@">by ${model.unsanitized.name if $model else $ready_model} on ${on_string}</token>
    </macros>
    <expand macro="environment" operation="operation_2423"/>
    <expand macro="run" stage="predict" inputs="ready_model model expression methylation per_sample omic omic_files features outcomes settings"/>
    <inputs>
        <param name="ready_model" type="select" label="Ready model" help="Used unless you choose a Model below. For research use only.">
            <options from_data_table="deepautoglioma_models">
                <column name="value" index="0"/>
                <column name="name" index="1"/>
                <column name="path" index="2"/>
                <filter type="add_value" index="0" value="glioma-classes" name="glioma-classes: IDH-wildtype, astrocytoma or oligodendroglioma"/>
                <filter type="add_value" index="1" value="glioma-survival" name="glioma-survival: risk of death"/>
            </options>
        </param>
        <param argument="--model" type="data" format="zip" optional="true" label="Model" help="One that you have trained or uploaded. It replaces the ready model."/>
        <expand macro="omics"/>
        <expand macro="features"/>
        <section name="outcomes" title="Clinical table: features that the model reads, and known outcomes">
            <expand macro="clinical" help="If the model reads clinical features such as age and grade, or to score it on known outcomes."/>
            <param argument="--recalibrate" type="select" optional="true" label="Recalibrate survival for this platform" help="For a survival model. Needs 20 patients, with 10 deaths. Returns a model that gives chances of survival for other patients of this platform.">
                <option value="yes">Yes</option>
                <option value="no">No</option>
            </param>
        </section>
        <expand macro="settings">
            <param argument="--threshold" type="float" min="0" max="1" optional="true" label="Least probability for a call" help="A higher one gives fewer and surer calls. If empty, the model's own."/>
            <expand macro="times"/>
        </expand>
    </inputs>
    <outputs>
        <expand macro="summary_outputs" of="@OF@"/>
        <expand macro="table" file="samples" label="New samples used and left out @OF@"/>
        <expand macro="table" file="metrics" label="Validation scores @OF@"/>
        <expand macro="table" file="explanations" label="Features behind each call @OF@"/>
        <expand macro="figure_and_result" stage="predict" label="Calls and their probabilities @OF@"/>
        <expand macro="table" file="predictions" label="Predictions @OF@"/>
        <data name="report" format="pdf" from_work_dir="out/report.pdf" label="Prediction report @OF@"/>
        <data name="recalibrated" format="zip" from_work_dir="out/model.zip" label="Recalibrated model">
            <filter>outcomes['recalibrate'] == 'yes'</filter>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="10">
            <param name="model" value="fitted/classify.zip" ftype="zip"/>
            <section name="per_sample">
                <param name="expression_files">
                    <collection type="list">
                        <element name="Zoë's biopsy" value="fitted/one-sample.tsv" ftype="tabular"/>
                        <element name="007" value="fitted/one-sample.tsv" ftype="tabular"/>
                    </collection>
                </param>
            </section>
            <expand macro="test_table" file="predictions" has="Zoë's biopsy\tType [ABC]\t">
                <has_text_matching expression="\n007\t"/>
            </expand>
            <expand macro="test_table" file="samples" has="\n007\tyes\t"/>
            <expand macro="test_pdf"/>
        </test>
        <test expect_num_outputs="11">
            <param name="model" value="fitted/prognosis.zip" ftype="zip"/>
            <param name="expression" value="new-expression.tsv" ftype="tabular"/>
            <section name="outcomes">
                <param name="clinical" value="new-clinical.tsv" ftype="tabular"/>
                <param name="time" value="os_days"/>
                <param name="event" value="os_event"/>
                <param name="recalibrate" value="yes"/>
            </section>
            <output name="recalibrated" ftype="zip">
                <assert_contents>
                    <has_archive_member path="manifest.json">
                        <has_text text="recalibrations&quot;"/>
                    </has_archive_member>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Calls each sample on its own, whatever else is in the file: from another lab or platform, with only some of
the omics, or with features missing. It declines, and says why, when it is unsure, or when the sample resembles normal tissue or
another tumour, holds too little tumour, is unlike the tumours that the model has learnt from, or has omics that
do not match. Given the true outcomes, it also scores the calls.

On another platform a survival model ranks the patients, but gives no chance of survival until it has been
recalibrated on outcomes from that platform.

**What it needs**

Any of the omics that the model was trained on, for one sample or many. The ready models take RNA-seq, expression
arrays or methylation betas of adult diffuse gliomas. For a model of your own, give each further omic the name
that it had in training.

**What it returns**

- For each sample that it recognises: the likeliest subtype, its probability, whether it is called, the tumour fraction and, for a survival model, the risk.
- A PDF that opens with what the model learnt from and how it scored, with a page for each patient, and a table of the features behind each call.
- Scores, if outcomes were given, and a table that says why any sample was left out.

@PIPELINE@
    ]]></help>
    <expand macro="citations"/>
</tool>
