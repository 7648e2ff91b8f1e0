<tool id="deepautoglioma_enrich" name="DeepAutoGlioma enrich" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>find pathways in a list of genes</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="environment" operation="operation_2436"/>
    <expand macro="run" stage="enrich" inputs="genes gene_sets fdr sizes"/>
    <inputs>
        <param argument="--genes" type="data" format="tsv,tabular" label="Genes" help="'Genes from' differential, survival, pair, classify or drivers."/>
        <param argument="--gene-sets" type="data" format="@TABLES@" multiple="true" optional="true" label="Gene sets" help="GMT files with gene symbols: GO, KEGG or Reactome, say."/>
        <param argument="--fdr" type="float" value="0.05" min="0" max="1" label="False discovery rate"/>
        <section name="sizes" title="Sizes of gene sets">
            <param argument="--min-size" type="integer" value="5" min="1" label="Smallest set to test"/>
            <param argument="--max-size" type="integer" value="500" min="1" label="Largest set to test"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="table" file="enrichment" label="Enriched gene sets"/>
        <data name="network" format="png" from_work_dir="out/network.png" label="Pathway network"/>
        <expand macro="figure_and_result" stage="enrich" label="Top gene sets"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <param name="genes" value="fitted/genes.tsv" ftype="tsv"/>
            <param name="gene_sets" value="gene-sets.gmt" ftype="txt"/>
            <expand macro="test_table" file="enrichment" has="^[^\n]*\n[^\n]*SIMULATED_SILENCING"/>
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

Tests whether the genes that a stage chose are over-represented in your gene sets, against the genes that it
could have chosen and that are in any of the sets, allowing for the number of probes that each gene has. So
give a broad collection, such as GO, with any sets of your own. It uses no online service. Without
gene sets, the report says that there was nothing to test.

**What it needs**

A gene list from another tool of the suite, and GMT files.

**What it returns**

- Every set tested, with its overlap, p-value and false discovery rate.
- A bar chart, a network of the sets that share genes, and a section for *report*.

@PIPELINE@
    ]]></help>
    <expand macro="citations"/>
</tool>
