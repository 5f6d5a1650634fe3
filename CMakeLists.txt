cmake_minimum_required(VERSION 3.25)
project(cuda-tidy VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Finds faults in CUDA code with no GPU")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

option(CUDA_TIDY_WERROR "Treat compiler warnings as errors" OFF)
option(CUDA_TIDY_ASSERTIONS "Check the invariants of the engines while they run" OFF)
option(CUDA_TIDY_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(cmake/Llvm.cmake)
include(cmake/Archives.cmake)
include(cmake/Targets.cmake)
if(CUDA_TIDY_SANITIZE)
  include(cmake/Sanitizers.cmake)
endif()

add_subdirectory(analysis)
add_subdirectory(checks)
add_subdirectory(driver)
add_subdirectory(plugin)
add_subdirectory(scripts)
add_subdirectory(test)

include(cmake/Install.cmake)
