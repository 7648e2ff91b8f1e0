- doc: Simulated survival subtypes, their driver genes and the planted gene set are recovered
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
          identifier: protein
          path: ../../test-data/protein.tsv
          filetype: tabular
    Clinical table:
      class: File
      path: ../../test-data/clinical.tsv
      filetype: tabular
    Survival time column: os_days
    Survival event column: os_event
    Covariate columns: age,grade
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
          expression: 'pipeline\tcv\tc_index\t0\.[6-9]'
    Survival subtypes:
      asserts:
        - that: has_text_matching
          expression: '\tS2\t'
    Tables:
      element_tests:
        drivers/drivers:
          asserts:
            - that: has_text_matching
              expression: 'SIM00005\t[^\n]*yes'
        enrich/enrichment:
          asserts:
            - that: has_text_matching
              expression: '^[^\n]*\n[^\n]*SIMULATED_SILENCING'
    Report:
      asserts:
        - that: has_size
          min: 20000
