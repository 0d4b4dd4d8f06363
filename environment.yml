# All that builds and runs stiction on a CPU, without root. See docs/install.md.
name: stiction
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx=12
  - cmake>=3.22
  - make
  - cli11
  - eigen=3.4
  - fmt>=9,<11
  - libboost-headers>=1.71
  - nlohmann_json>=3.10
  - xxhash
  - gnuplot>=5.4
