add_subdirectory(nvcc)

# All of the command but main(), so that unit tests can link it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/driver/(nvcc/[^/]*|Main\\.cpp)$")
add_library(cudaTidyDriver STATIC ${sources})
cuda_tidy_target(cudaTidyDriver)
include(report/Pages.cmake)
include(report/Html.cmake)
target_link_libraries(cudaTidyDriver PUBLIC cudaTidyArchives)
# The cache tells builds apart by it.
target_link_options(cudaTidyDriver PUBLIC LINKER:--build-id=sha1)

# The precompiled header does not suit an executable's own objects.
add_library(cudaTidyMain OBJECT Main.cpp)
cuda_tidy_target(cudaTidyMain)
add_executable(cuda-tidy)
target_link_libraries(cuda-tidy PRIVATE
  cudaTidyMain cudaTidyDriver cudaTidyNvcc cudaTidyChecks cudaTidyAnalysis)
