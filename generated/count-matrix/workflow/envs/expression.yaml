channels:
  - conda-forge
dependencies:
  - python =3.12
  - python-calamine =0.6
  - anndata =0.12
  - formulaic =1.2
  - matplotlib-base =3.11
  - pandas =2.3
  - scikit-learn =1.9
  - scipy =1.17
  - pip
  - pip:
      - chardet==7.8.0
      - clevercsv==0.8.5
      - pydeseq2==0.5.4
