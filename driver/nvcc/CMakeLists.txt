# An object library, since the dialect's frontend plugin registers itself.
cuda_tidy_folder_library(cudaTidyNvcc)

# The programs look for the headers beside their own folder.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} dialect/*)
foreach(header IN LISTS headers)
  configure_file(${header} ${PROJECT_BINARY_DIR}/lib/cuda-tidy/${header} COPYONLY)
endforeach()
