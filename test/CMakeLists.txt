find_program(CUDA_TIDY_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR})
find_path(CUDA_TIDY_CUDA_INCLUDE cuda_runtime.h
  HINTS ENV CUDA_HOME ENV CUDA_PATH ${CMAKE_PREFIX_PATH}
  PATHS /usr/local/cuda /opt/cuda
  PATH_SUFFIXES include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

# Each folder of unit/ builds test programs, which its lit tests run.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*/CMakeLists.txt)
foreach(list IN LISTS unit_tests)
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
