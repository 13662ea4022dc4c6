channels:
  - conda-forge
  - bioconda
dependencies:
  - bcftools =1.24
  - samtools =1.24
