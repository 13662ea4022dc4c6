channels:
  - conda-forge
dependencies:
  - python =3.12
  - charset-normalizer =3.5
  - python-calamine =0.6
  - python-duckdb =1.5
  - pip
  - pip:
      - clevercsv==0.8.5
