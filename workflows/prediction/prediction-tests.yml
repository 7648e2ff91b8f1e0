- doc: Simulated patients are called from protein alone, and scored
  job:
    Model:
      class: File
      path: ../../test-data/fitted/classify.zip
      filetype: zip
    Further omics:
      class: Collection
      collection_type: list
      elements:
        - class: File
          identifier: protein
          path: ../../test-data/new-protein.tsv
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
- doc: A survival model is scored on simulated patients whose survival is in a table of its own
  job:
    Model:
      class: File
      path: ../../test-data/fitted/prognosis.zip
      filetype: zip
    Methylation matrix:
      class: File
      path: ../../test-data/new-methylation.tsv
      filetype: tabular
    Clinical table:
      class: File
      path: ../../test-data/fitted/without-survival.tsv
      filetype: tabular
    Survival table:
      class: File
      path: ../../test-data/new-clinical.tsv
      filetype: tabular
    Survival time column: os_days
    Survival event column: os_event
  outputs:
    New samples used and left out:
      asserts:
        - that: has_text_matching
          expression: '\nN1-0001\tyes\t'
    Validation scores:
      asserts:
        - that: has_text_matching
          expression: '\tc_index\t0\.'
