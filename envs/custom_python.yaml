channels:
  - conda-forge
dependencies:
  - python =3.12
  - bubblewrap =0.11  # [linux]
  - psutil =7
  - biopython =1.88
  - lifelines =0.30.3
  - matplotlib-base =3.11
  - pandas =2.3
  - scikit-learn =1.9
  - scipy =1.17
  - statsmodels =0.15
  - pip
  - pip:
      - pysam==0.24.1
