<tool id="deepautoglioma_enrich" name="DeepAutoGlioma enrich" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>find the pathways of subtypes, a risk score or a gene list</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="environment" operation="operation_2436"/>
    <expand macro="run" stage="enrich" inputs="cohort model genes gene_sets ranked_omic fdr sizes"/>
    <inputs>
        <expand macro="cohort" help="With a model, whole rankings of genes are tested."/>
        <param argument="--model" type="data" format="zip" optional="true" label="Model" help="Of the same run. Its subtypes, known or discovered, and its risk score rank the genes."/>
        <param argument="--genes" type="data" format="tabular,tsv" optional="true" label="List of genes" help="To test for over-representation: 'Genes from' differential, survival, pair, classify or drivers."/>
        <expand macro="gene_sets"/>
        <expand macro="text" argument="--ranked-omic" label="Omic to rank" help="If empty, the first that has genes of the sets: expression, where there is any."/>
        <param argument="--fdr" type="float" value="0.05" min="0" max="1" label="False discovery rate"/>
        <section name="sizes" title="Sizes of gene sets">
            <param argument="--min-size" type="integer" value="5" min="1" label="Smallest set to test"/>
            <param argument="--max-size" type="integer" value="500" min="1" label="Largest set to test"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="table" file="pathways" label="Pathways in each ranking"/>
        <expand macro="table" file="enrichment" label="Enriched gene sets"/>
        <data name="network" format="png" from_work_dir="out/network.png" label="Pathway network"/>
        <expand macro="figure_and_result" stage="enrich" label="Top gene sets"/>
    </outputs>
    <tests>
        <test expect_num_outputs="6">
            <expand macro="test_cohort_and_model" model="cluster"/>
            <param name="genes" value="fitted/genes.tsv" ftype="tsv"/>
            <param name="gene_sets" value="gene-sets.gmt" ftype="txt"/>
            <expand macro="test_table" file="enrichment" has="^[^\n]*\n[^\n]*SIMULATED_SILENCING"/>
            <expand macro="test_table" file="pathways" has="risk score\texpression\tSIMULATED_SILENCING"/>
            <expand macro="test_figure"/>
        </test>
        <!-- Another table in the place of a gene list. -->
        <test expect_failure="true" expect_exit_code="2">
            <param name="genes" value="clinical.tsv" ftype="tsv"/>
            <param name="gene_sets" value="gene-sets.gmt" ftype="txt"/>
            <assert_stdout>
                <has_text_matching expression="^Error: clinical.tsv.*gene"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

With a cohort and a model, it ranks all genes for each subtype and for the risk score, and tests whether each
gene set stands high or low. The test allows for genes that vary together. For discovered subtypes and the risk
score it is descriptive, since the same measurements made them.

With a list of genes, it tests whether they are over-represented in your gene sets, against the genes that could
have been chosen, allowing for the number of probes that each gene has. With both, the report leads with the
rankings, or with the list under a paper's preset.

A set is compared with the genes of the other sets, so give a broad collection, such as GO, with any sets of your
own. It uses no online service. Without gene sets, the report says that there was nothing to test.

**What it needs**

GMT files; and a cohort with its model, or a gene list from another tool of the suite, or all three.

**What it returns**

- Every set in every ranking, with its direction, effect, false discovery rate and leading genes.
- Every set tested in the list, with its overlap, p-value and false discovery rate.
- A bar chart, a network of the sets that share genes, and a section for *report*.

@PIPELINE@
    ]]></help>
    <expand macro="citations"/>
</tool>
