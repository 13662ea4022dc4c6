channels:
  - conda-forge
dependencies:
  - python =3.12
  - bubblewrap =0.11  # [linux]
  - psutil =7
  - r-base =4.5
  - r-mass =7.3
  - r-nlme =3.1
  - r-survival =3.8
