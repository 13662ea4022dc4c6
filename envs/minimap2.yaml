channels:
  - conda-forge
  - bioconda
dependencies:
  - fastp =1.3
  - minimap2 =2.29
  - samtools =1.24
