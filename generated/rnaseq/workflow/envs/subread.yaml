channels:
  - conda-forge
  - bioconda
dependencies:
  - samtools =1.24
  - subread =2.1
