- doc: Ten folds are shared by two jobs and merged
  job:
    Cohort:
      class: File
      path: ../../test-data/fitted/cohort.h5mu
      filetype: h5mu
    Model:
      class: File
      path: ../../test-data/fitted/classify.zip
      filetype: zip
    Number of jobs: 2
  outputs:
    Scores:
      asserts:
        - that: has_text_matching
          expression: 'pipeline\tcv\taccuracy\t(0\.[89]|1)'
    Held-out predictions:
      asserts:
        - that: has_text
          text: P0001
    Report:
      asserts:
        - that: has_size
          min: 20000
