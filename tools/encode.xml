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
            <param argument="--method" type="select" optional="true" label="Method" help="How the omics are compressed. If empty: autoencoder.">
                <option value="autoencoder">Autoencoder</option>
                <option value="pca">Principal components</option>
                <option value="icluster">iCluster</option>
            </param>
            <param argument="--latent" type="integer" min="2" max="2000" optional="true" label="Latent features" help="How many numbers describe each sample afterwards. iCluster takes 5. If empty: 96 (paper-lgg 400, paper-gbm 100, paper-prognosis 100)."/>
            <param argument="--selection" type="select" optional="true" label="Features to read" help="Which features go in, by the scores of the earlier stages. If empty: ranked (paper-lgg strict, paper-gbm strict, paper-prognosis all).">
                <option value="ranked">Ranked: the best ones, up to the budget</option>
                <option value="strict">Strict: only those that passed every earlier stage</option>
                <option value="random">Random ones</option>
                <option value="all">All</option>
            </param>
            <param argument="--budget" type="integer" min="1" optional="true" label="Features of each omic" help="The most that ranked or random selection takes. If empty: 2000."/>
            <param argument="--architecture" type="select" optional="true" label="Kind of autoencoder" help="Its layers and its loss. If empty: denoising (paper-lgg concatenated, paper-gbm concatenated, paper-prognosis tanh).">
                <option value="denoising">Denoising: trained to expect missing features</option>
                <option value="concatenated">Concatenated: Munquad and Das 2023</option>
                <option value="tanh">tanh: Tian et al. 2022</option>
            </param>
            <param argument="--hidden" type="integer" min="0" max="20000" optional="true" label="Width of the hidden layers" help="Units in each. 0 makes them as wide as the input, which is slow. If empty: 64 (paper-lgg 0, paper-gbm 0, paper-prognosis 500)."/>
            <expand macro="training"
                activation="If empty: elu (paper-lgg relu, paper-prognosis tanh)."
                epochs="If empty: 20 (paper-lgg 1500, paper-gbm 1500, paper-prognosis 10)."
                batch_size="If empty: 64 (paper-lgg 16, paper-gbm 16, paper-prognosis 32)."
                optimizer="If empty: adam (paper-prognosis sgd)."
                learning_rate="If empty: 0.0005 (paper-lgg 0.001, paper-gbm 0.001, paper-prognosis 0.000001)."
                dropout="If empty: 0 (paper-prognosis 0.5).">
                <param argument="--l1" type="float" min="0" optional="true" label="Penalty on weights (L1)" help="A larger one pushes more weights to zero. If empty: 0 (paper-prognosis 0.0001)."/>
                <param argument="--l2" type="float" min="0" optional="true" label="Penalty on activations (L2)" help="A larger one keeps the latent features smaller. If empty: 0 (paper-prognosis 0.001)."/>
            </expand>
        </expand>
    </inputs>
    <outputs>
        <data name="composition_table" format="tabular" from_work_dir="out/latent-features.tsv" label="What the latent features are made of"/>
        <expand macro="table" file="latent" label="Latent features"/>
        <expand macro="step_outputs" stage="encode" label="Latent space"/>
    </outputs>
    <tests>
        <test expect_num_outputs="6">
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
