cuda_tidy_folder_library(cudaTidyAnalysis)

# Programs share stored bodies only if they agree on the files that give those their form.
file(GLOB form CONFIGURE_DEPENDS cache/Inputs.h ir/*.h models/*.h models/ptx/Scripts.cpp link/Members.h link/Records.h link/Reader.cpp link/Writer.cpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${form})
set(hash ${PROJECT_VERSION})
foreach(file ${form})
  file(READ ${file} text)
  string(SHA1 hash "${hash}${text}")
endforeach()
set_property(SOURCE link/Records.cpp PROPERTY COMPILE_DEFINITIONS CUDA_TIDY_IMAGE_FORM="${hash}")
