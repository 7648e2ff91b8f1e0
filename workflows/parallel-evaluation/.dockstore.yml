version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /parallel-evaluation.ga
    testParameterFiles:
      - /parallel-evaluation-tests.yml
    authors:
      - name: The DeepAutoGlioma developers
