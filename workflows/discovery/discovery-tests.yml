- doc: The three simulated subtypes are found without a clinical table
  job:
    Expression matrix:
      class: File
      path: ../../test-data/expression.tsv
      filetype: tabular
    Methylation matrix:
      class: File
      path: ../../test-data/methylation.tsv
      filetype: tabular
    Gene sets:
      class: File
      path: ../../test-data/gene-sets.gmt
      filetype: txt
  outputs:
    Subtypes:
      asserts:
        - that: has_text_matching
          expression: '\tC3\n'
        - that: not_has_text
          text: C4
    Tables:
      element_tests:
        classify/markers:
          asserts:
            - that: has_text_matching
              expression: 'C3'
        enrich/pathways:
          asserts:
            - that: has_text_matching
              expression: 'SIMULATED_SILENCING'
    Report:
      asserts:
        - that: has_size
          min: 20000
