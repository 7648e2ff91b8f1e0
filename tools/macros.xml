<macros>
    <token name="@TOOL_VERSION@">0.3.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">24.2</token>
    <!-- Any datatype: Galaxy takes Excel's Windows and Unicode text files for binary data. -->
    <token name="@TABLES@">data</token>

    <!-- What every wrapper has between its macros and its command. -->
    <xml name="environment" tokens="operation">
        <edam_topics>
            <edam_topic>topic_2640</edam_topic>
            <edam_topic>topic_3308</edam_topic>
            <edam_topic>topic_3173</edam_topic>
            <edam_topic>topic_3474</edam_topic>
        </edam_topics>
        <edam_operations>
            <edam_operation>@OPERATION@</edam_operation>
        </edam_operations>
        <requirements>
            <requirement type="package" version="3.11">python</requirement>
            <requirement type="package" version="0.12.19">anndata</requirement>
            <requirement type="package" version="3.5.2">charset-normalizer</requirement>
            <requirement type="package" version="3.16.0">h5py</requirement>
            <requirement type="package" version="3.15.1">keras</requirement>
            <requirement type="package" version="0.30.3">lifelines</requirement>
            <requirement type="package" version="3.11.2">matplotlib-base</requirement>
            <requirement type="package" version="0.5.4">ml_dtypes</requirement>
            <requirement type="package" version="0.3.10">mudata</requirement>
            <requirement type="package" version="3.6.1">networkx</requirement>
            <requirement type="package" version="0.68.0">numba</requirement>
            <requirement type="package" version="2.1.3">numpy</requirement>
            <requirement type="package" version="3.1.5">openpyxl</requirement>
            <requirement type="package" version="2.3.3">pandas</requirement>
            <requirement type="package" version="1.44.2">polars</requirement>
            <requirement type="package" version="5.0.1">reportlab</requirement>
            <requirement type="package" version="0.8.0">safetensors</requirement>
            <requirement type="package" version="1.9.1">scikit-learn</requirement>
            <requirement type="package" version="1.17.1">scipy</requirement>
            <requirement type="package" version="2.19.1">tensorflow-cpu</requirement>
            <requirement type="package" version="3.7.0">threadpoolctl</requirement>
            <requirement type="package" version="4.70.1">tqdm</requirement>
        </requirements>
        <required_files>
            <!-- At any depth. Pulsar follows no links, so it needs the Tool Shed package or `cp -rL tools`. -->
            <include type="regex" path=".*\.(py|xml)$|scripts/deepautoglioma/data/"/>
        </required_files>
        <stdio>
            <exit_code range="2" level="fatal" description="The input needs correcting: see the message"/>
            <exit_code range="3" level="fatal_oom" description="Out of memory"/>
            <exit_code range="137" level="fatal_oom" description="Killed, most likely for lack of memory"/>
            <exit_code range="1:" level="fatal"/>
            <exit_code range=":-1" level="fatal"/>
            <!--
            Failures that are no MemoryError: in polars, C++, OpenBLAS, and TensorFlow or the system. Galaxy applies
            these to successful jobs too, and the log quotes the user's names, so each needs a whole line to match.
            -->
            <regex match="(?m)^memory allocation of \d+ bytes failed$" source="stderr" level="fatal_oom" description="Out of memory"/>
            <regex match="(?m)^terminate called after throwing an instance of 'std::bad_alloc'$" source="stderr" level="fatal_oom" description="Out of memory"/>
            <regex match="(?m)^OpenBLAS(: malloc failed in \w+| error: Memory allocation still failed after \d+ retries, giving up\.)$" source="stderr" level="fatal_oom" description="Out of memory"/>
            <regex match="(?ms)^Traceback \(most recent call last\):$.*?^([\w.]+\.ResourceExhaustedError:|OSError: \[Errno 12\]|ImportError: \S+ failed to map segment)" source="stderr" level="fatal_oom" description="Out of memory"/>
        </stdio>
        <version_command><![CDATA[PYTHONPATH='$__tool_directory__/scripts' python -B -m deepautoglioma --version]]></version_command>
    </xml>

    <!--
    Every parameter is named after the option that it sets, at any depth in the form, and reaches Python in a
    JSON file, never through the shell. `inputs` names the top level of the form. Some names are special:
    `choice` only steers a conditional; X_files is a collection that adds to the files of X; and the repeat `omic`
    and the collection `omic_files` give each of their files the name of an omic.
    -->
    <xml name="run" tokens="stage,inputs">
        <command><![CDATA[python -B '$__tool_directory__/run_stage.py' @STAGE@ --config '$config' --out out]]></command>
        <configfiles>
            <configfile name="config"><![CDATA[
#import json
#import re
#from collections.abc import Mapping
#set options = {}
#set files = {}
#set omics = []
## Outside a collection the identifier is the dataset's name, which Galaxy has mangled for the shell.
#set typed = lambda dataset: dataset.unsanitized.name if dataset.element_identifier == dataset.name else dataset.element_identifier
#set source = lambda dataset: {'path': str(dataset), 'name': typed(dataset)}
#set pending = [(name, self.getVar(name, autoCall=False)) for name in '@INPUTS@'.split()]
#for name, value in pending
    #if isinstance(value, Mapping)
        #silent pending.extend(item for item in value.items() if item[0] not in ('choice', '__current_case__'))
    #elif name == 'omic'
        #silent omics.extend([(row['omic_name'].value, row['matrix']) for row in value])
    #elif name == 'omic_files'
        #silent omics.extend([(dataset.element_identifier, dataset) for dataset in value])
    #elif hasattr(type(value), 'is_collection') or isinstance(value, list)
        #for dataset in filter(None, value if hasattr(type(value), '__iter__') else [value])
            #silent files.setdefault(re.sub(r'_files\Z', '', name), []).append(source(dataset))
        #end for
    #elif value.input.type == 'select' and value.input.is_dynamic
        #set options[name] = {'path': str(value.fields.path), 'name': str(value.fields.name)}
    #else
        #set options[name] = value.value
    #end if
#end for
#silent options.update({name: sources if len(sources) > 1 else sources[0] for name, sources in files.items()})
#for name, dataset in omics
    #silent options.setdefault('omic', {}).setdefault(name, []).append(source(dataset))
#end for
#echo json.dumps(options)
            ]]></configfile>
        </configfiles>
    </xml>

    <!-- Inputs -->
    <xml name="text" tokens="argument,label" token_help="" token_optional="true" token_value="">
        <param argument="@ARGUMENT@" type="text" value="@VALUE@" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false"/>
            <validator type="length" max="2000"/>
            <yield/>
        </param>
    </xml>
    <xml name="cohort">
        <param argument="--cohort" type="data" format="h5mu" label="Cohort" help="From DeepAutoGlioma prepare. To upload one, set its type to h5mu."/>
    </xml>
    <xml name="cohort_and_model" token_after="the stage before">
        <expand macro="cohort"/>
        <param argument="--model" type="data" format="zip" label="Model so far" help="The model from @AFTER@."/>
    </xml>
    <xml name="omics">
        <param argument="--expression" type="data" format="@TABLES@" optional="true" label="Expression matrix" help="Genes by samples, either way round: counts, TPM, RSEM or array intensities, logged or not. Any omic may be left out, or come as an .h5ad or .h5mu file."/>
        <param argument="--methylation" type="data" format="@TABLES@" optional="true" label="Methylation matrix" help="CpGs or genes by samples, either way round: beta values or M-values."/>
        <section name="per_sample" title="Several files: one for each sample (GDC, featureCounts) or cohort">
            <param name="expression_files" type="data_collection" collection_type="list" format="@TABLES@" optional="true" label="Expression files" help="A collection whose elements are named after the samples; or matrices of further cohorts."/>
            <param name="methylation_files" type="data_collection" collection_type="list" format="@TABLES@" optional="true" label="Methylation files" help="A collection whose elements are named after the samples; or matrices of further cohorts."/>
            <param argument="--sample-sheet" type="data" format="@TABLES@" optional="true" label="Sample sheet" help="If the files are not named after the samples: GDC's sample sheet, or any table of file names and sample ids."/>
        </section>
        <repeat name="omic" title="Further omic" help="Copy number, mutations, miRNA, protein or any other matrix of numbers, beside or instead of those above.">
            <expand macro="text" argument="omic_name" optional="false" label="Name of the omic" help="The name says how to read it: copy-number, mutations, mirna, protein, or any other for plain numbers. New patients need the name that the model was trained with."/>
            <param name="matrix" type="data" format="@TABLES@" label="Matrix" help="Features by samples, either way round, or an .h5ad file. To read every modality of an .h5mu file, name it 'all'."/>
        </repeat>
        <param name="omic_files" type="data_collection" collection_type="list" format="@TABLES@" optional="true" label="Further omics, as a collection" help="A list of matrices whose elements are named after their omics: copy-number or protein, say."/>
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
            <param argument="--feature-map" type="data" format="@TABLES@" optional="true" label="Table from probes or ids to gene symbols" help="For expression arrays, the GEO platform table."/>
            <param argument="--exclude-features" type="data" format="@TABLES@" optional="true" label="Genes, CpGs and other features to leave out" help="One a line: sex-chromosome, SNP or cross-reactive probes, say."/>
            <expand macro="tissue"/>
        </section>
    </xml>
    <xml name="clinical" token_optional="true" token_help="One row for each patient or sample.">
        <param argument="--clinical" type="data" format="@TABLES@" optional="@OPTIONAL@" label="Clinical table" help="@HELP@"/>
        <expand macro="text" argument="--label" label="Subtype column" help="Its name, as in the table's header."/>
        <expand macro="text" argument="--time" label="Survival time column" help="Or two names, A,B: time to death and time to last follow-up."/>
        <expand macro="text" argument="--event" label="Survival event column" help="Whether the patient died: 0/1, Dead/Alive, 1:DECEASED or TRUE/FALSE."/>
        <param argument="--time-unit" type="select" optional="true" label="Unit of survival time" help="If none is chosen: what the table says; else days, if the times are long enough to be.">
            <option value="days">Days</option>
            <option value="weeks">Weeks</option>
            <option value="months">Months</option>
            <option value="years">Years</option>
        </param>
        <section name="patients" title="More about the patients">
            <param name="clinical_files" type="data_collection" collection_type="list" format="@TABLES@" optional="true" label="Clinical tables of further cohorts" help="The subtype and survival columns need one name in all tables. Other columns may differ."/>
            <param argument="--survival-table" type="data" format="@TABLES@" optional="true" label="Survival table" help="If survival is kept apart from the clinical table, as on UCSC Xena."/>
            <expand macro="text" argument="--event-value" label="Value that means death" help="Needed for codes such as 1/2, which could mean either."/>
            <expand macro="text" argument="--classes" label="Subtypes to use" help="Separated by commas. All, if empty."/>
            <expand macro="text" argument="--keep" label="Use only these samples" help="COLUMN=VALUE,VALUE. For example PRS_type=Primary."/>
            <expand macro="text" argument="--patient" label="Patient column" help="If one patient can have several samples. Not needed for TCGA barcodes."/>
            <yield/>
        </section>
    </xml>
    <xml name="covariates">
        <expand macro="text" argument="--covariates" label="Clinical columns to compare with" help="Separated by commas: age,grade for example."/>
    </xml>
    <xml name="clinical_features">
        <expand macro="text" argument="--clinical-features" label="Clinical columns for the model to read" help="Separated by commas: age,grade for example. They are added to what the omics predict. New patients may lack them."/>
    </xml>
    <xml name="times">
        <expand macro="text" argument="--times" label="Years at which to give survival probabilities" help="For example 1,3,5.">
            <validator type="regex" message="Give numbers, separated by commas">^[0-9., ]*$</validator>
        </expand>
    </xml>
    <xml name="settings">
        <conditional name="settings">
            <param name="choice" type="select" label="Settings" help="The preset is chosen once, in DeepAutoGlioma prepare. Custom fields that you leave empty still follow it.">
                <option value="preset" selected="true">Follow the preset</option>
                <option value="custom">Custom</option>
            </param>
            <when value="preset"/>
            <when value="custom">
                <yield/>
            </when>
        </conditional>
    </xml>
    <xml name="training">
        <section name="training" title="Training of the network">
            <param argument="--activation" type="select" optional="true" label="Activation of the hidden layers">
                <option value="relu">ReLU</option>
                <option value="elu">ELU</option>
                <option value="tanh">tanh</option>
                <option value="linear">Linear</option>
            </param>
            <param argument="--epochs" type="integer" min="1" max="100000" optional="true" label="Epochs"/>
            <param argument="--batch-size" type="integer" min="2" max="4096" optional="true" label="Batch size"/>
            <param argument="--optimizer" type="select" optional="true" label="Optimiser">
                <option value="adam">Adam</option>
                <option value="rmsprop">RMSprop</option>
                <option value="sgd">Stochastic gradient descent</option>
            </param>
            <param argument="--learning-rate" type="float" min="1e-9" max="1" optional="true" label="Learning rate"/>
            <param argument="--dropout" type="float" min="0" max="0.9" optional="true" label="Dropout" help="Share of units dropped in training."/>
            <yield/>
        </section>
    </xml>
    <!-- Shared by evaluate and by the tool that plans it as separate jobs. -->
    <xml name="evaluation">
        <expand macro="cohort_and_model" after="DeepAutoGlioma classify"/>
        <expand macro="covariates"/>
        <param argument="--compare" type="select" multiple="true" display="checkboxes" optional="true" label="Further comparisons" help="Simple baselines are always included. Each further comparison refits the model in every fold, so it adds time.">
            <option value="classifiers">CNN against ANN</option>
            <option value="encoders">Autoencoder against PCA and iCluster</option>
            <option value="single-omics">Each omic alone</option>
            <option value="all-features">All features, without selection</option>
            <option value="random-features">Random features (ten draws)</option>
            <option value="shuffled">Shuffled outcomes, as a negative control</option>
        </param>
        <expand macro="settings">
            <param argument="--protocol" type="select" optional="true" label="How to split the patients">
                <option value="cv">Cross-validation</option>
                <option value="holdout">Cross-validation on 70%, then a test on the other 30%</option>
                <option value="splits">Repeated 60/40 splits</option>
            </param>
            <param argument="--folds" type="integer" min="0" max="100" optional="true" label="Folds" help="0 skips the evaluation."/>
            <param argument="--repeats" type="integer" min="1" max="100" optional="true" label="Times to repeat the splitting"/>
            <expand macro="text" argument="--grid" label="Settings to search inside each fold" help="For example: encode.latent=32,64; classify.dropout=0,0.2"/>
        </expand>
    </xml>

    <!-- Outputs. The model comes last, so that the next form picks it by default. -->
    <xml name="table" tokens="file,label">
        <data name="@FILE@_table" format="tsv" from_work_dir="out/@FILE@.tsv" label="@LABEL@"/>
    </xml>
    <xml name="figure_and_result" tokens="stage,label">
        <data name="figure" format="png" from_work_dir="out/@STAGE@.png" label="@LABEL@"/>
        <data name="result" format="zip" from_work_dir="out/result.zip" label="Report section: @STAGE@"/>
    </xml>
    <xml name="step_outputs" tokens="stage,label">
        <expand macro="figure_and_result" stage="@STAGE@" label="@LABEL@"/>
        <data name="fitted" format="zip" from_work_dir="out/model.zip" label="Model after @STAGE@"/>
    </xml>
    <xml name="evaluation_outputs">
        <expand macro="table" file="folds" label="Calls in each fold"/>
        <data name="risk_features_table" format="tsv" from_work_dir="out/risk-features.tsv" label="Features of the risk score"/>
        <expand macro="table" file="stability" label="Markers that recur across folds"/>
        <expand macro="table" file="comparisons" label="Comparison with other models"/>
        <expand macro="table" file="predictions" label="Held-out predictions"/>
        <expand macro="table" file="metrics" label="Scores"/>
        <expand macro="step_outputs" stage="evaluate" label="Held-out performance"/>
    </xml>

    <!-- Tests. `make fixtures` writes test-data/fitted. -->
    <xml name="test_cohort_and_model" tokens="model">
        <param name="cohort" value="fitted/cohort.h5mu" ftype="h5mu"/>
        <param name="model" value="fitted/@MODEL@.zip" ftype="zip"/>
    </xml>
    <xml name="test_table" tokens="file,has">
        <output name="@FILE@_table" ftype="tsv">
            <assert_contents>
                <has_text_matching expression="@HAS@"/>
                <yield/>
            </assert_contents>
        </output>
    </xml>
    <xml name="test_model" tokens="has">
        <output name="fitted" ftype="zip">
            <assert_contents>
                <has_archive_member path=".*\.json">
                    <has_text_matching expression="@HAS@"/>
                </has_archive_member>
            </assert_contents>
        </output>
    </xml>
    <xml name="test_figure">
        <output name="figure" ftype="png">
            <assert_contents>
                <has_image_width min="600"/>
            </assert_contents>
        </output>
    </xml>
    <xml name="test_pdf">
        <output name="report" ftype="pdf">
            <assert_contents>
                <has_size min="10000"/>
            </assert_contents>
        </output>
    </xml>

    <token name="@PIPELINE@"><![CDATA[
**Where it fits**

Each modelling tool takes the cohort and the model so far, and returns the model with one more step. The
suite's workflows run these chains for you::

  Known subtypes
  prepare → differential → survival → pair → encode → classify → evaluate → report
                                                            └→ enrich
  Survival subtypes
  prepare → pair → encode → survival → cluster → classify → evaluate → report
                                                    │          └→ covariates
                                                    └→ drivers → enrich
  Subtypes with no outcome
  prepare → pair → discover → classify → enrich → report
  Inside each known class
  model from cluster or discover → within → report
  New patients
  model + any of its omics → predict

An independent implementation of the two papers cited below, for research use only.
    ]]></token>
    <xml name="citations">
        <citations>
            <citation type="bibtex">@article{munquad2023,
    author = {Munquad, S. and Das, A. B.},
    title = {DeepAutoGlioma: a deep learning autoencoder-based multi-omics data integration and classification tools for glioma subtyping},
    journal = {BioData Mining}, volume = {16}, pages = {32}, year = {2023}, doi = {10.1186/s13040-023-00349-7}
}</citation>
            <citation type="bibtex">@article{tian2022,
    author = {{Tian J. et al.}},
    title = {Deep learning algorithm reveals two prognostic subtypes in patients with gliomas},
    journal = {BMC Bioinformatics}, volume = {23}, pages = {417}, year = {2022}, doi = {10.1186/s12859-022-04970-x}
}</citation>
        </citations>
    </xml>
</macros>
