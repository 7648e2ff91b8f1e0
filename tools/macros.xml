<macros>
    <import>macros_inputs.xml</import>
    <import>macros_settings.xml</import>
    <import>macros_outputs.xml</import>
    <token name="@TOOL_VERSION@">0.3.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">24.2</token>
    <token name="@READY_MODELS@">glioma-classes glioma-survival</token>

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
    `choice` only steers a conditional; X_files adds to the files of X; `ready_model` stands in for a missing
    `model`; and the repeat `omic` and the collection `omic_files` give each of their files the name of an omic.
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
    #elif name == 'ready_model' and value.value in '@READY_MODELS@'.split()
        #set options['model'] = value.value
    #elif value.input.type == 'select' and value.input.is_dynamic
        #set options[name.removeprefix('ready_')] = {'path': str(value.fields.path), 'name': str(value.fields.name)}
    #else
        #set options[name] = value.value
    #end if
#end for
#silent options.update({name: sources if len(sources) > 1 else sources[0] for name, sources in files.items()})
#for name, dataset in omics
    #silent options.setdefault('omic', {}).setdefault(name, []).extend([source(dataset)] if dataset else [])
#end for
#echo json.dumps(options)
            ]]></configfile>
        </configfiles>
    </xml>

    <token name="@PIPELINE@"><![CDATA[
**Where it fits**

Each modelling tool takes the cohort and the model so far, and returns the model with one more step. The tools
*classification*, *prognosis* and *discovery* each run one of these chains in a single job::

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
