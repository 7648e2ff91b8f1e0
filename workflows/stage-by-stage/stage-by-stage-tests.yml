- doc: The test of the classification workflow, through the stage tools
  job:
    Expression matrix:
      class: File
      path: ../../test-data/expression.tsv
      filetype: tabular
    Methylation matrix:
      class: File
      path: ../../test-data/methylation.tsv
      filetype: tabular
    Further omics:
      class: Collection
      collection_type: list
      elements:
        - class: File
          identifier: copy-number
          path: ../../test-data/copy-number.tsv
          filetype: tabular
        - class: File
          identifier: protein
          path: ../../test-data/protein.tsv
          filetype: tabular
    Clinical table:
      class: File
      path: ../../test-data/clinical.tsv
      filetype: tabular
    Subtype column: subtype
    Survival time column: os_days
    Survival event column: os_event
    CpG annotation:
      class: File
      path: ../../test-data/annotation.tsv
      filetype: tabular
    Gene sets:
      class: File
      path: ../../test-data/gene-sets.gmt
      filetype: txt
    Folds: 3
  outputs:
    Scores:
      asserts:
        - that: has_text_matching
          expression: 'pipeline\tcv\taccuracy\t(0\.[89]|1)'
    Held-out predictions:
      asserts:
        - that: has_text_matching
          expression: 'P0001\tType B\t'
    Report:
      asserts:
        - that: has_size
          min: 20000
