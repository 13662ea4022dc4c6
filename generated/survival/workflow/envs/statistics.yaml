channels:
  - conda-forge
dependencies:
  - python =3.12
  - python-calamine =0.6
  - lifelines =0.30.3
  - matplotlib-base =3.11
  - pandas =2.3
  - scipy =1.17
  - pip
  - pip:
      - chardet==7.8.0
      - clevercsv==0.8.5
