name: maml4j
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ijava=1.4.0
  - jupyterlab>=4
  - openjdk=17
