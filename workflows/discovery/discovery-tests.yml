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
    Markers of each subtype:
      asserts:
        - that: has_text
          text: C3
    Pathways in each ranking:
      asserts:
        - that: has_text
          text: SIMULATED_SILENCING
    Report:
      asserts:
        - that: has_size
          min: 20000
