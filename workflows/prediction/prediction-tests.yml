- doc: Simulated patients are called from methylation alone, and scored
  job:
    Model:
      class: File
      path: ../../test-data/fitted/classify.zip
      filetype: zip
    Methylation matrix:
      class: File
      path: ../../test-data/new-methylation.tsv
      filetype: tabular
    Clinical table:
      class: File
      path: ../../test-data/new-clinical.tsv
      filetype: tabular
    Subtype column: subtype
  outputs:
    Predictions:
      asserts:
        - that: has_text_matching
          expression: 'N1-0001\tType B\t'
    Validation scores:
      asserts:
        - that: has_text_matching
          expression: '\taccuracy\t(0\.[89]|1)'
    Prediction report:
      asserts:
        - that: has_size
          min: 20000
