channels:
  - conda-forge
  - bioconda
dependencies:
  - fastp =1.3
  - hisat2 =2.2
  - samtools =1.24
