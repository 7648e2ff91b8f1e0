- doc: Simulated subtypes are learnt from expression alone, with no optional input
  job:
    Expression matrix:
      class: File
      path: ../../test-data/expression.tsv
      filetype: tabular
    Clinical table:
      class: File
      path: ../../test-data/clinical.tsv
      filetype: tabular
    Subtype column: subtype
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
