version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /prognosis.ga
    testParameterFiles:
      - /prognosis-tests.yml
    authors:
      - name: The DeepAutoGlioma developers
