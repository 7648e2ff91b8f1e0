version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /classification.ga
    testParameterFiles:
      - /classification-tests.yml
    authors:
      - name: The DeepAutoGlioma developers
