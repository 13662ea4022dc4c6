channels:
  - conda-forge
dependencies:
  - python =3.12
  - python-calamine =0.6
  - python-duckdb =1.5
  - pip
  - pip:
      - chardet==7.8.0
      - clevercsv==0.8.5
