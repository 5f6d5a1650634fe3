# Everything that building and running cuda-tidy needs, for a system that lacks it.
# scripts/run and scripts/test create this environment in .conda/build.
name: cuda-tidy
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangdev=22
  - clang-tools=22
  - clangxx=22
  - llvmdev=22
  - lld=22
  - lit=22
  - cmake>=3.25
  - ninja
  # LLVM's CMake package looks for these.
  - zlib
  - zstd
  - libxml2-devel
  # The newest C++ library that nvcc 13.0 accepts.
  - gxx=14
  - cuda-version=13.0
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cccl
  # Clang includes a header of cuRAND in every CUDA file.
  - libcurand-dev
