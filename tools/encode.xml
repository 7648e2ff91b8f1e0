<tool id="deepautoglioma_encode" name="DeepAutoGlioma encode" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>compress the omics with an autoencoder</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="environment" operation="operation_3935"/>
    <expand macro="run" stage="encode" inputs="cohort model settings"/>
    <inputs>
        <expand macro="cohort_and_model"/>
        <expand macro="settings">
            <param argument="--method" type="select" optional="true" label="Method">
                <option value="autoencoder">Autoencoder</option>
                <option value="pca">Principal components</option>
                <option value="icluster">iCluster</option>
            </param>
            <param argument="--latent" type="integer" min="2" max="2000" optional="true" label="Latent features"/>
            <param argument="--selection" type="select" optional="true" label="Features to read">
                <option value="ranked">The best ones, up to the budget</option>
                <option value="strict">Only those that passed every earlier stage</option>
                <option value="random">Random ones</option>
                <option value="all">All</option>
            </param>
            <param argument="--budget" type="integer" min="1" optional="true" label="Budget of features for each omic"/>
            <param argument="--architecture" type="select" optional="true" label="Kind of autoencoder">
                <option value="denoising">Denoising, trained to expect missing features</option>
                <option value="concatenated">Munquad and Das 2023</option>
                <option value="tanh">Tian et al. 2022</option>
            </param>
            <param argument="--hidden" type="integer" min="0" max="20000" optional="true" label="Width of the hidden layers" help="0 makes them as wide as the input, which is slow."/>
            <expand macro="training">
                <param argument="--l1" type="float" min="0" optional="true" label="Penalty on weights (L1)"/>
                <param argument="--l2" type="float" min="0" optional="true" label="Penalty on activations (L2)"/>
            </expand>
        </expand>
    </inputs>
    <outputs>
        <data name="composition_table" format="tsv" from_work_dir="out/latent-features.tsv" label="What the latent features are made of"/>
        <expand macro="table" file="latent" label="Latent features"/>
        <expand macro="step_outputs" stage="encode" label="Latent space"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <expand macro="test_cohort_and_model" model="pair"/>
            <conditional name="settings">
                <param name="choice" value="custom"/>
                <param name="method" value="pca"/>
                <param name="latent" value="4"/>
            </conditional>
            <expand macro="test_table" file="latent" has="P0001\t"/>
            <expand macro="test_table" file="composition" has="latent_1\texpression\tSIM\d+"/>
            <expand macro="test_figure"/>
            <expand macro="test_model" has="pca"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Chooses features by the scores of the earlier stages, and compresses all the omics into a few latent features
with a Keras autoencoder. Principal components and iCluster are the alternatives.

**What it needs**

The cohort and the model so far.

**What it returns**

- Each sample's latent features, and the genes, CpGs or other features that make up each.
- A figure, a section for *report*, and the model to give to the next tool.

@PIPELINE@
    ]]></help>
    <expand macro="citations"/>
</tool>
