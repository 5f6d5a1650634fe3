# The settings that all of the project's C++ shares.

add_library(cudaTidySettings INTERFACE)
target_include_directories(cudaTidySettings INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(cudaTidySettings SYSTEM INTERFACE
  ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
target_compile_definitions(cudaTidySettings INTERFACE CUDA_TIDY_VERSION="${PROJECT_VERSION}"
  $<$<BOOL:${CUDA_TIDY_ASSERTIONS}>:CUDA_TIDY_ASSERTIONS>)
target_compile_options(cudaTidySettings INTERFACE
  -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers
  -fno-exceptions -fvisibility-inlines-hidden
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>
  $<$<BOOL:${CUDA_TIDY_WERROR}>:-Werror>
  # Lets ccache reuse what was compiled against the precompiled header.
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")

# Before version 2.34, glibc keeps these apart.
target_link_libraries(cudaTidySettings INTERFACE pthread rt ${CMAKE_DL_LIBS})

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled.cpp CONTENT "")
add_library(cudaTidyPrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(cudaTidyPrecompiled PRIVATE cudaTidySettings)
target_precompile_headers(cudaTidyPrecompiled PRIVATE
  <clang/AST/ASTContext.h>
  <clang/AST/Attr.h>
  <clang/AST/DeclTemplate.h>
  <clang/AST/ExprCXX.h>
  <clang/AST/StmtCXX.h>
  <clang/Basic/SourceManager.h>
  <clang/Lex/Lexer.h>
  <clang-tidy/ClangTidyCheck.h>
  <llvm/Support/FormatVariadic.h>
  <map>
  <set>)

# Gives a target the shared settings and the precompiled header.
function(cuda_tidy_target name)
  target_link_libraries(${name} PRIVATE cudaTidySettings)
  target_precompile_headers(${name} REUSE_FROM cudaTidyPrecompiled)
endfunction()

# An object library of every .cpp file below the current folder.
function(cuda_tidy_folder_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} OBJECT ${sources})
  cuda_tidy_target(${name})
endfunction()
