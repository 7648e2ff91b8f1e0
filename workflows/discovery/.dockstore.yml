version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /discovery.ga
    testParameterFiles:
      - /discovery-tests.yml
    authors:
      - name: The DeepAutoGlioma developers
