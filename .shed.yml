name: deepautoglioma
description: Tumour subtypes and prognosis from gene expression and DNA methylation
long_description: |
  Learns known tumour subtypes, or finds survival subtypes, from expression, methylation and clinical tables
  with an autoencoder and a CNN. Scores the model on held-out patients, writes a PDF report and calls new
  samples. An independent implementation of Munquad and Das (2023) and Tian et al. (2022), for research use.
type: unrestricted
categories:
  - Machine Learning
  - Transcriptomics
  - Epigenetics
# The package is flat, with real files where the checkout has the links tools/scripts and tools/test-data.
include:
  - source: [tools/*.xml, tools/*.py, tools/README.rst, tools/tool_data_table_conf.xml.*, tools/tool-data/*]
    strip_components: 1
  - scripts/deepautoglioma/**/*.py
  - scripts/deepautoglioma/data/**
  - test-data/**
  - LICENSE
