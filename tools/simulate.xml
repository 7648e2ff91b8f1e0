<tool id="deepautoglioma_simulate" name="DeepAutoGlioma simulate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>make example data with known truth</description>
    <macros>
        <import>macros.xml</import>
        <xml name="further_omics" tokens="name,prefix,label">
            <collection name="@NAME@" type="list" label="@LABEL@">
                <discover_datasets pattern="^@PREFIX@(?P&lt;designation&gt;copy-number|mutations|mirna|protein|noise)\.tsv$" directory="out" format="tabular"/>
                <filter>more_omics</filter>
            </collection>
        </xml>
        <xml name="of_cohort" tokens="output,file,label" token_format="tabular">
            <data name="@OUTPUT@" format="@FORMAT@" from_work_dir="out/@FILE@" label="@LABEL@">
                <filter>not like</filter>
            </data>
        </xml>
    </macros>
    <expand macro="environment" operation="operation_2426"/>
    <expand macro="run" stage="simulate" inputs="like patients new_patients genes cpgs subtypes more_omics seed"/>
    <inputs>
        <param argument="--like" type="select" optional="true" label="One sample for a ready model" help="Drawn from that model's own summaries, in place of a cohort. Leave the fields below as they are, but for the seed.">
            <option value="glioma-classes">glioma-classes</option>
            <option value="glioma-survival">glioma-survival</option>
        </param>
        <param argument="--patients" type="integer" value="120" min="10" max="10000" label="Patients to train on"/>
        <param argument="--new-patients" type="integer" value="30" min="1" max="10000" label="Further patients to predict"/>
        <param argument="--genes" type="integer" value="300" min="50" max="99999" label="Genes"/>
        <param argument="--cpgs" type="integer" value="450" min="50" max="2000000" label="CpGs"/>
        <param argument="--subtypes" type="integer" value="3" min="2" max="10" label="Subtypes"/>
        <param argument="--more-omics" type="select" multiple="true" optional="true" display="checkboxes" label="Further omics">
            <option value="copy-number">Copy number</option>
            <option value="mutations">Mutations</option>
            <option value="mirna">miRNA</option>
            <option value="protein">Protein</option>
            <option value="noise">Noise, which tells nothing</option>
        </param>
        <param argument="--seed" type="integer" value="0" min="0" label="Random seed"/>
    </inputs>
    <outputs>
        <expand macro="of_cohort" output="truth_table" file="truth.tsv" label="Simulated truth"/>
        <expand macro="further_omics" name="new_omics" prefix="new-" label="Simulated further omics of new patients"/>
        <expand macro="further_omics" name="omics" prefix="" label="Simulated further omics"/>
        <expand macro="of_cohort" output="normal_expression" file="normal-expression.tsv" label="Simulated normal tissue: expression"/>
        <expand macro="of_cohort" output="normal_methylation" file="normal-methylation.tsv" label="Simulated normal tissue: methylation"/>
        <expand macro="of_cohort" output="look_alike_expression" file="look-alike-expression.tsv" label="Simulated look-alike tumour: expression"/>
        <expand macro="of_cohort" output="look_alike_methylation" file="look-alike-methylation.tsv" label="Simulated look-alike tumour: methylation"/>
        <expand macro="of_cohort" output="new_expression" file="new-expression.tsv" label="Simulated expression of new patients"/>
        <expand macro="of_cohort" output="new_methylation" file="new-methylation.tsv" label="Simulated methylation of new patients"/>
        <expand macro="of_cohort" output="new_clinical" file="new-clinical.tsv" label="Simulated clinical table of new patients"/>
        <expand macro="of_cohort" output="gene_sets" file="gene-sets.gmt" format="txt" label="Simulated gene sets"/>
        <expand macro="of_cohort" output="annotation_table" file="annotation.tsv" label="Simulated CpG annotation"/>
        <expand macro="table" file="expression" label="Simulated expression"/>
        <expand macro="table" file="methylation" label="Simulated methylation"/>
        <expand macro="of_cohort" output="clinical_table" file="clinical.tsv" label="Simulated clinical table"/>
    </outputs>
    <tests>
        <test expect_num_outputs="15">
            <param name="patients" value="20"/>
            <param name="more_omics" value="mutations,mirna"/>
            <expand macro="test_table" file="clinical" has="^patient\tsubtype\tos_days\tos_event">
                <has_n_lines n="21"/>
            </expand>
            <output_collection name="omics" type="list" count="2">
                <element name="mirna" ftype="tabular">
                    <assert_contents>
                        <has_text_matching expression="^feature\tP0.*\nsim-miR-1\t"/>
                    </assert_contents>
                </element>
            </output_collection>
            <output_collection name="new_omics" type="list" count="2"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Simulates a cohort with subtypes, promoter silencing, survival and missing values, to try the suite on. Or it simulates
one sample that a ready model calls, to try *predict* on.

**What it needs**

Nothing.

**What it returns**

Every file that the workflows ask for, for training and for new patients. In the clinical tables, the subtype
column is ``subtype`` and the survival columns are ``os_days`` and ``os_event``. The controls are twelve
samples of normal tissue and twelve of another tumour of the same organ. Any further omics come as two
collections, ready to give to the workflows as *Further omics*.

@PIPELINE@
    ]]></help>
    <expand macro="citations"/>
</tool>
