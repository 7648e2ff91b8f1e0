<macros>
    <!-- The fields for settings. Where a preset decides, the help ends with its values, which a test checks. -->
    <xml name="preset">
        <param argument="--preset" type="select" label="Preset" help="Keep the default unless you want to repeat a paper. The papers' presets can take hours on genome-wide data.">
            <option value="default" selected="true">Default (recommended)</option>
            <yield/>
        </param>
    </xml>
    <xml name="classification_presets">
        <option value="paper-lgg">paper-lgg: Munquad and Das 2023, lower-grade glioma</option>
        <option value="paper-gbm">paper-gbm: Munquad and Das 2023, glioblastoma</option>
    </xml>
    <xml name="prognosis_presets">
        <option value="paper-prognosis">paper-prognosis: Tian et al. 2022, survival subtypes</option>
    </xml>
    <xml name="seed">
        <param argument="--seed" type="integer" value="0" min="0" max="2147483647" label="Random seed" help="The same seed gives the same results."/>
    </xml>
    <xml name="settings">
        <conditional name="settings">
            <param name="choice" type="select" label="Settings" help="Custom fields that you leave empty still follow the preset that the model was started with.">
                <option value="preset" selected="true">Follow the preset</option>
                <option value="custom">Custom</option>
            </param>
            <when value="preset"/>
            <when value="custom">
                <yield/>
            </when>
        </conditional>
    </xml>
    <xml name="filters">
        <expand macro="settings">
            <param argument="--min-expression" type="float" optional="true" label="Least expression" help="A gene counts as off in a sample where its log2 expression is under this. If empty: 0.1."/>
            <param argument="--max-off" type="float" min="0.01" max="1" optional="true" label="Greatest share off" help="A gene that is off in this share of the samples is dropped. If empty: 0.9."/>
            <param argument="--max-missing" type="float" min="0" max="0.99" optional="true" label="Greatest share missing" help="A feature that is missing in more than this share of the samples is dropped. If empty: 0.2."/>
            <param argument="--scaling" type="select" optional="true" label="Scaling" help="How each feature is put on a common scale. If empty: standard (paper-lgg minmax, paper-gbm minmax, paper-prognosis robust).">
                <option value="standard">Standard: mean and standard deviation</option>
                <option value="minmax">Minmax: minimum and maximum</option>
                <option value="robust">Robust: median and median absolute deviation</option>
            </param>
        </expand>
    </xml>
    <xml name="k">
        <param argument="--k" type="integer" min="0" max="10" optional="true" label="Number of subtypes" help="From 2 to 10. If empty or 0, the data choose."/>
    </xml>
    <xml name="times">
        <expand macro="text" argument="--times" label="Years for chances of survival" help="The times at which a survival model gives each patient's chance of being alive. If empty: 1,3,5.">
            <validator type="regex" message="Give numbers, separated by commas">^[0-9., ]*$</validator>
        </expand>
    </xml>
    <xml name="training" tokens="activation,epochs,batch_size,optimizer,learning_rate,dropout">
        <section name="training" title="Training of the network">
            <param argument="--activation" type="select" optional="true" label="Activation" help="The function that follows each hidden layer. @ACTIVATION@">
                <option value="relu">ReLU</option>
                <option value="elu">ELU</option>
                <option value="tanh">tanh</option>
                <option value="linear">Linear</option>
            </param>
            <param argument="--epochs" type="integer" min="1" max="100000" optional="true" label="Epochs" help="Passes over the training samples. More take longer, and can overfit. @EPOCHS@"/>
            <param argument="--batch-size" type="integer" min="2" max="4096" optional="true" label="Batch size" help="Samples in each update of the weights. @BATCH_SIZE@"/>
            <param argument="--optimizer" type="select" optional="true" label="Optimiser" help="The rule that updates the weights. @OPTIMIZER@">
                <option value="adam">Adam</option>
                <option value="rmsprop">RMSprop</option>
                <option value="sgd">SGD: stochastic gradient descent</option>
            </param>
            <param argument="--learning-rate" type="float" min="1e-9" max="1" optional="true" label="Learning rate" help="The size of each update. Too large a rate makes training diverge. @LEARNING_RATE@"/>
            <param argument="--dropout" type="float" min="0" max="0.9" optional="true" label="Dropout" help="The share of units dropped in training, against overfitting. @DROPOUT@"/>
            <yield/>
        </section>
    </xml>
    <xml name="splits">
        <param argument="--folds" type="integer" min="0" max="100" optional="true" label="Folds" help="The model is refitted once for each, and scored on the patients left out. 0 skips the evaluation. If empty: 10."/>
        <param argument="--repeats" type="integer" min="1" max="100" optional="true" label="Repeats" help="Times to split the patients anew. More give steadier scores, and take that many times as long. If empty: 1."/>
    </xml>
    <!-- Shared by evaluate and by the tool that plans it as separate jobs. -->
    <xml name="evaluation">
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
            <param argument="--protocol" type="select" optional="true" label="How to split the patients" help="Which patients are left out for scoring. If empty: cv (paper-lgg holdout, paper-gbm holdout, paper-prognosis splits).">
                <option value="cv">CV: cross-validation</option>
                <option value="holdout">Holdout: cross-validation on 70%, then a test on the other 30%</option>
                <option value="splits">Splits: repeated 60/40 splits</option>
            </param>
            <expand macro="splits"/>
            <expand macro="text" argument="--grid" label="Settings to search inside each fold" help="Every combination is tried in inner folds. For example: encode.latent=32,64; classify.dropout=0,0.2"/>
        </expand>
    </xml>
</macros>
