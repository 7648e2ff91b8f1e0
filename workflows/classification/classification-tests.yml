- doc: Simulated subtypes are learnt from copy number and protein, with no other optional input
  job:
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
