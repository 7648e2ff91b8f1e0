version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /prediction.ga
    testParameterFiles:
      - /prediction-tests.yml
    authors:
      - name: The DeepAutoGlioma developers
