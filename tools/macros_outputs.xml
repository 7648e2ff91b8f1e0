<macros>
    <!-- Outputs. The model comes last, so that the next form picks it by default. -->
    <xml name="table" tokens="file,label">
        <data name="@FILE@_table" format="tabular" from_work_dir="out/@FILE@.tsv" label="@LABEL@"/>
    </xml>
    <!-- A section is a zip, like a model. Its type is `binary` so that no Model field offers it. -->
    <xml name="figure_and_result" tokens="stage,label">
        <collection name="figures" type="list" label="Vector figures: @STAGE@">
            <discover_datasets pattern="(?!report\.pdf)(?P&lt;designation&gt;[^/]+)\.pdf$" directory="out" format="pdf"/>
        </collection>
        <data name="figure" format="png" from_work_dir="out/@STAGE@.png" label="@LABEL@"/>
        <data name="result" format="binary" from_work_dir="out/result.zip" label="Report section: @STAGE@"/>
    </xml>
    <xml name="step_outputs" tokens="stage,label">
        <expand macro="figure_and_result" stage="@STAGE@" label="@LABEL@"/>
        <data name="fitted" format="zip" from_work_dir="out/model.zip" label="Model after @STAGE@"/>
    </xml>
    <xml name="evaluation_outputs">
        <expand macro="table" file="folds" label="Calls in each fold"/>
        <data name="risk_features_table" format="tabular" from_work_dir="out/risk-features.tsv" label="Features of the risk score"/>
        <expand macro="table" file="stability" label="Markers that recur across folds"/>
        <expand macro="table" file="comparisons" label="Comparison with other models"/>
        <expand macro="table" file="predictions" label="Held-out predictions"/>
        <expand macro="table" file="metrics" label="Scores"/>
        <expand macro="step_outputs" stage="evaluate" label="Held-out performance"/>
    </xml>
    <!-- For a workflow's Report tab. It wraps the lines of a table, but not those of a text. -->
    <xml name="summary_outputs" tokens="of">
        <data name="findings" format="tabular" from_work_dir="out/summary.txt" label="Findings (@OF@)" hidden="true"/>
        <data name="summary_table" format="tabular" from_work_dir="out/summary.tsv" label="Summary (@OF@)" hidden="true"/>
    </xml>
    <!-- Of a whole workflow. Galaxy shows every output of a failed job, hidden or not, so most go in collections. -->
    <xml name="workflow_outputs" tokens="of">
        <expand macro="summary_outputs" of="@OF@"/>
        <data name="figure" format="png" from_work_dir="out/figure.png" label="Main figure (@OF@)" hidden="true"/>
        <collection name="figures" type="list" label="Vector figures (@OF@)">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.pdf$" directory="out/figures" format="pdf"/>
        </collection>
        <collection name="tables" type="list" label="Tables (@OF@)">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.tsv$" directory="out/stages" recurse="true" match_relative_path="true" format="tabular"/>
        </collection>
        <data name="cohort" format="h5mu" from_work_dir="out/cohort.h5mu" label="Cohort (@OF@)"/>
        <yield/>
        <data name="fitted" format="zip" from_work_dir="out/model.zip" label="Model (@OF@)"/>
        <data name="report" format="pdf" from_work_dir="out/report.pdf" label="Report (@OF@)"/>
    </xml>

    <!-- Tests. `make fixtures` writes test-data/fitted. -->
    <xml name="test_cohort_and_model" tokens="model">
        <param name="cohort" value="fitted/cohort.h5mu" ftype="h5mu"/>
        <param name="model" value="fitted/@MODEL@.zip" ftype="zip"/>
    </xml>
    <xml name="test_table" tokens="file,has">
        <output name="@FILE@_table" ftype="tabular">
            <assert_contents>
                <has_text_matching expression="@HAS@"/>
                <yield/>
            </assert_contents>
        </output>
    </xml>
    <xml name="test_refusal" tokens="says">
        <assert_stdout>
            <has_text_matching expression="^Error: @SAYS@"/>
            <not_has_text text=" --"/>
        </assert_stdout>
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
</macros>
