channels:
  - conda-forge
  - bioconda
dependencies:
  - bwa =0.7.19
  - fastp =1.3
  - samtools =1.24
