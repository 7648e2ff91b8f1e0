version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /stage-by-stage.ga
    testParameterFiles:
      - /stage-by-stage-tests.yml
    authors:
      - name: The DeepAutoGlioma developers
