# The real clang-tidy and clangd, linked from LLVM's archives with the checks and the translation of nvcc's commands.

file(READ Wraps.cpp wraps)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Wraps.cpp)
string(REGEX REPLACE "\"\n *\"" "" wraps "${wraps}")
string(REGEX MATCHALL "_Z[A-Za-z0-9_]+" wraps "${wraps}")
list(TRANSFORM wraps PREPEND LINKER:--wrap=)

add_library(cudaTidyDatabase OBJECT Database.cpp)
cuda_tidy_target(cudaTidyDatabase)

# Adds the program cuda-<tool>, and links to it under the stock names in a folder that users can put on PATH.
function(cuda_tidy_linked_tool tool)
  add_executable(cuda-${tool} Wraps.cpp ${ARGN})
  cuda_tidy_link_checks(cuda-${tool})
  target_link_libraries(cuda-${tool} PRIVATE cudaTidySettings cudaTidyDatabase)
  target_link_options(cuda-${tool} PRIVATE ${wraps})

  set(folder ${PROJECT_BINARY_DIR}/${CUDA_TIDY_PRIVATE_DIR}/bin)
  file(MAKE_DIRECTORY ${folder})
  # Debian's run-clang-tidy asks for the name with the version.
  foreach(name ${tool} ${tool}-${CUDA_TIDY_LLVM_MAJOR})
    file(CREATE_LINK ../../../bin/cuda-${tool} ${folder}/${name} SYMBOLIC)
  endforeach()
endfunction()

cuda_tidy_linked_tool(clang-tidy ClangTidyMain.cpp)
target_link_libraries(cuda-clang-tidy PRIVATE clangTidyMain)
# Other people's modules take their symbols from the program, as in stock clang-tidy.
set_target_properties(cuda-clang-tidy PROPERTIES ENABLE_EXPORTS ON)

cuda_tidy_linked_tool(clangd ClangdMain.cpp BackgroundRuns.cpp ExtraArgs.cpp Headers.cpp Severities.cpp)
target_compile_definitions(cuda-clangd PRIVATE CUDA_TIDY_CLANGD)
# Named as files, these two archives do not bring gRPC along. Nothing refers to the tweaks, which register themselves.
target_link_libraries(cuda-clangd PRIVATE
  $<TARGET_FILE:clangdMain> $<LINK_LIBRARY:WHOLE_ARCHIVE,$<TARGET_FILE:clangDaemonTweaks>> cudaTidyClangdArchives)
