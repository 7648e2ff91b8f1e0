<macros>
    <!-- The fields for users' files and columns. The workflows' forms repeat their labels and help. -->

    <!--
    A field offers every subtype of its datatypes, and a required one preselects the newest. Galaxy's upload types
    Excel's Windows text as `data`, of which all are subtypes. So tables are optional fields, which start empty.
    -->
    <xml name="table_file" tokens="argument,label,help" token_format="data" token_multiple="false">
        <param argument="@ARGUMENT@" type="data" format="@FORMAT@" optional="true" multiple="@MULTIPLE@" label="@LABEL@" help="@HELP@"/>
    </xml>
    <xml name="table_files" tokens="argument,label,help">
        <param name="@ARGUMENT@" type="data_collection" collection_type="list" format="data" optional="true" label="@LABEL@" help="@HELP@"/>
    </xml>
    <xml name="text" tokens="argument,label" token_help="" token_optional="true" token_value="">
        <param argument="@ARGUMENT@" type="text" value="@VALUE@" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false"/>
            <validator type="length" max="2000"/>
            <yield/>
        </param>
    </xml>

    <!-- Optional for the same reason: an uploaded cohort is `binary`, of which models are a subtype. -->
    <xml name="cohort" token_help="Needed, though Galaxy marks it optional. Choose the Cohort that the model was trained on.">
        <param argument="--cohort" type="data" format="h5mu,binary" optional="true" label="Cohort" help="@HELP@"/>
    </xml>
    <xml name="cohort_and_model" token_after="the stage before">
        <expand macro="cohort"/>
        <param argument="--model" type="data" format="zip" label="Model" help="The model from @AFTER@."/>
    </xml>

    <xml name="omics">
        <expand macro="table_file" argument="--expression" label="Expression matrix" help="Genes by samples, either way round: counts, TPM, RSEM or array intensities, logged or not. Give at least one omic. Any may come as an .h5ad or .h5mu file."/>
        <expand macro="table_file" argument="--methylation" label="Methylation matrix" help="CpGs or genes by samples, either way round: beta values or M-values."/>
        <section name="per_sample" title="Several files: one for each sample (GDC, featureCounts) or cohort">
            <expand macro="table_files" argument="expression_files" label="Expression files" help="A collection whose elements are named after the samples; or matrices of further cohorts."/>
            <expand macro="table_files" argument="methylation_files" label="Methylation files" help="A collection whose elements are named after the samples; or matrices of further cohorts."/>
            <expand macro="table_file" argument="--sample-sheet" label="Sample sheet" help="If the files are not named after the samples: GDC's sample sheet, or any table of file names and sample ids."/>
        </section>
        <repeat name="omic" title="Further omics" help="Copy number, mutations, miRNA, protein or any other matrix of numbers, beside or instead of those above.">
            <expand macro="text" argument="omic_name" optional="false" label="Name of the omic" help="The name says how to read it: copy-number, mutations, mirna, protein, or any other for plain numbers. New patients need the name that the model was trained with."/>
            <expand macro="table_file" argument="matrix" label="Matrix" help="Features by samples, either way round, or an .h5ad file. To read every modality of an .h5mu file, name it 'all'."/>
        </repeat>
        <expand macro="table_files" argument="omic_files" label="Further omics" help="A collection of matrices, each named after its omic: copy-number, mutations, mirna, protein or any other. Name an .h5mu file 'all' to read all of its modalities."/>
    </xml>
    <xml name="tissue">
        <param argument="--tissue" type="select" label="TCGA samples to use" help="Read from the barcode. Normal samples are controls in training, and are checked in prediction. Other tumours are listed and left out.">
            <option value="primary" selected="true">Primary tumour</option>
            <option value="recurrent">Recurrent tumour</option>
            <option value="metastatic">Metastasis</option>
        </param>
    </xml>
    <xml name="features">
        <section name="features" title="Probes, features and tissue">
            <expand macro="table_file" argument="--feature-map" label="Probe table" help="Maps array probes or other ids to gene symbols: a GEO platform table, say."/>
            <expand macro="table_file" argument="--exclude-features" label="Features to leave out" help="Genes, CpGs or others, one a line: sex-chromosome, SNP or cross-reactive probes, say."/>
            <expand macro="tissue"/>
        </section>
    </xml>

    <xml name="clinical_table" token_help="One row for each patient or sample. Needed unless an .h5ad or .h5mu file holds the columns.">
        <expand macro="table_file" argument="--clinical" label="Clinical table" help="@HELP@"/>
    </xml>
    <xml name="label" token_optional="true" token_help="Its name, as in the clinical table's header.">
        <expand macro="text" argument="--label" optional="@OPTIONAL@" label="Subtype column" help="@HELP@">
            <yield/>
        </expand>
    </xml>
    <xml name="survival_columns" token_optional="true" token_purpose="">
        <expand macro="text" argument="--time" optional="@OPTIONAL@" label="Survival time column" help="@PURPOSE@The time to death or to last follow-up; or a column for each, as A,B.">
            <yield/>
        </expand>
        <expand macro="text" argument="--event" optional="@OPTIONAL@" label="Survival event column" help="Whether the patient died: 0/1, Dead/Alive, 1:DECEASED or TRUE/FALSE.">
            <yield/>
        </expand>
        <param argument="--time-unit" type="select" optional="true" label="Unit of survival time" help="If none is chosen: what the table says; else days, if the times are long enough to be.">
            <option value="days">Days</option>
            <option value="weeks">Weeks</option>
            <option value="months">Months</option>
            <option value="years">Years</option>
        </param>
    </xml>
    <xml name="needed">
        <validator type="empty_field" message="Type the column's name"/>
    </xml>
    <xml name="patients">
        <section name="patients" title="More about the patients" expanded="true">
            <expand macro="text" argument="--event-value" label="Value that means death" help="Needed for codes such as 1/2, or a column named Censor, which could mean either."/>
            <expand macro="text" argument="--keep" label="Use only these samples" help="COLUMN=VALUE,VALUE. For example PRS_type=Primary."/>
            <yield/>
            <expand macro="text" argument="--patient" label="Patient column" help="If one patient can have several samples. Not needed for TCGA barcodes."/>
            <expand macro="table_file" argument="--survival-table" label="Survival table" help="If survival is kept apart from the clinical table, as on UCSC Xena."/>
            <expand macro="table_files" argument="clinical_files" label="Clinical tables of further cohorts" help="A collection. The subtype and survival columns need one name in all tables."/>
        </section>
    </xml>
    <xml name="classes">
        <expand macro="text" argument="--classes" label="Subtypes to use" help="Separated by commas. All, if empty."/>
    </xml>
    <xml name="batch">
        <expand macro="text" argument="--batch" label="Batch column" help="The column with each sample's batch or cohort, to correct for. If empty, each matrix of an omic is a batch. Write none if they are all one batch."/>
    </xml>
    <xml name="clinical" tokens="help">
        <expand macro="clinical_table" help="@HELP@"/>
        <expand macro="label"/>
        <expand macro="survival_columns"/>
        <expand macro="patients">
            <expand macro="classes"/>
            <yield/>
        </expand>
    </xml>
    <xml name="controls">
        <section name="control_samples" title="Controls: normal tissue and look-alike tumours" help="The model learns to make no call on samples like these. TCGA's normal samples, and those that the clinical table marks as normal, are used unasked.">
            <expand macro="table_file" argument="--control-expression" label="Expression of controls" help="Normal tissue or look-alike tumours, from any platform, for the model to decline. The file's name is taken as their kind: 'normal brain', say."/>
            <expand macro="table_file" argument="--control-methylation" label="Methylation of controls" help="Normal tissue or look-alike tumours, as for expression."/>
            <expand macro="table_files" argument="control_expression_files" label="More expression of controls" help="A collection of matrices: one for each kind or platform."/>
            <expand macro="table_files" argument="control_methylation_files" label="More methylation of controls" help="A collection of matrices: one for each kind or platform."/>
            <expand macro="table_file" argument="--control-table" label="Kind of each control" help="If a matrix holds several kinds: a table of sample ids and kinds."/>
            <expand macro="text" argument="--controls" label="Controls among the samples" help="COLUMN=VALUE,VALUE of the clinical table, each value being a kind. For example histology=Cortex,Ependymoma."/>
        </section>
    </xml>

    <xml name="covariates" token_help="Clinical columns to compare with, separated by commas: age,grade for example.">
        <expand macro="text" argument="--covariates" label="Covariate columns" help="@HELP@"/>
    </xml>
    <xml name="clinical_features">
        <expand macro="text" argument="--clinical-features" label="Clinical features" help="Clinical columns for the model to read beside the omics, separated by commas: age,grade for example. New patients may lack them."/>
    </xml>
    <xml name="adjust_for">
        <expand macro="text" argument="--adjust-for" label="Columns to adjust for" help="Clinical columns that the subtypes should not repeat, separated by commas: IDH status, say. Usually left empty."/>
    </xml>
    <xml name="within">
        <expand macro="text" argument="--within" label="Known classes to look inside" help="A clinical column: the molecular class, say. Each of its classes gets a model and a verdict."/>
    </xml>
    <xml name="annotation">
        <conditional name="source">
            <param name="choice" type="select" label="Where is the CpG annotation?">
                <option value="history" selected="true">In my history</option>
                <option value="server">Provided by this server</option>
            </param>
            <when value="history">
                <expand macro="table_file" argument="--annotation" label="CpG annotation" help="To link CpGs to genes: Illumina's 450K or EPIC manifest, a GEO platform table, or a table of probe, gene and region."/>
            </when>
            <when value="server">
                <param argument="--annotation" type="select" label="CpG annotation">
                    <options from_data_table="deepautoglioma_annotations">
                        <validator type="no_options" message="This server provides none. Upload an annotation, or ask its administrator."/>
                    </options>
                </param>
            </when>
        </conditional>
    </xml>
    <xml name="gene_sets">
        <expand macro="table_file" argument="--gene-sets" format="txt" multiple="true" label="Gene sets" help="To find pathways: GMT files with gene symbols, such as GO, KEGG or Reactome."/>
    </xml>
</macros>
