# What PyPI can't give: Detectron2 prebuilt, with the torch it was built for.
# `make` installs this into .venv/; `conda env create` takes it too.
name: pbformer
channels:
  - conda-forge
dependencies:
  - python=3.13  # the newest that it is built for
  - detectron2=0.6
  - pytorch * *mkl*  # x86 only: `make` leaves this line out on Arm
  - timm>=1.0.11
  - pip
