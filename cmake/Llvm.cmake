# Finds LLVM and Clang. Set CMAKE_PREFIX_PATH or LLVM_DIR to choose among several.

set(CUDA_TIDY_LLVM_MAJOR 22)

# LLVM's package accepts only its exact major and minor version.
find_package(LLVM ${CUDA_TIDY_LLVM_MAJOR}.1 REQUIRED CONFIG)
find_package(Clang REQUIRED CONFIG HINTS ${LLVM_DIR}/../clang)

# The programs find their files from their own place, in the build folder as in a package.
set(CUDA_TIDY_PRIVATE_DIR lib/cuda-tidy)
set(CUDA_TIDY_RESOURCE_DIR ${LLVM_LIBRARY_DIR}/clang/${CUDA_TIDY_LLVM_MAJOR})
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${CUDA_TIDY_PRIVATE_DIR})
file(CREATE_LINK ${CUDA_TIDY_RESOURCE_DIR} ${PROJECT_BINARY_DIR}/${CUDA_TIDY_PRIVATE_DIR}/clang SYMBOLIC)
