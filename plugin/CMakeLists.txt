add_library(cudaTidyRegistration OBJECT Module.cpp Respelling.cpp)
cuda_tidy_target(cudaTidyRegistration)

# Links into a target the checks, and what makes clang-tidy know them and accept nvcc's dialect.
function(cuda_tidy_link_checks name)
  target_link_libraries(${name} PRIVATE
    cudaTidyRegistration cudaTidyChecks cudaTidyAnalysis cudaTidyNvcc)
endfunction()

# The clang-tidy that loads the module supplies every LLVM symbol. One of another version lacks some of them, so they
# are made weak, or the loader would give up before VersionGuard.cpp can say what is wrong.
add_library(cudaTidyWeakChecks STATIC)
cuda_tidy_link_checks(cudaTidyWeakChecks)
set(weaken _ZN5clang* _ZNK5clang* _ZT?N5clang* _ZN4llvm* _ZNK4llvm* _ZT?N4llvm*)
list(TRANSFORM weaken PREPEND --weaken-symbol=)
add_custom_command(TARGET cudaTidyWeakChecks POST_BUILD
  COMMAND llvm-objcopy --wildcard ${weaken} $<TARGET_FILE:cudaTidyWeakChecks> VERBATIM)
add_library(CudaTidyModule MODULE VersionGuard.cpp)
target_link_libraries(CudaTidyModule PRIVATE cudaTidySettings $<LINK_LIBRARY:WHOLE_ARCHIVE,cudaTidyWeakChecks>)

# The compiler has all of Clang but nothing of clang-tidy.
add_library(cudaTidyCompiler OBJECT compiler/Ledger.cpp compiler/Plugin.cpp)
cuda_tidy_target(cudaTidyCompiler)
add_library(CudaTidyPlugin MODULE VersionGuard.cpp)
target_link_libraries(CudaTidyPlugin PRIVATE
  cudaTidySettings cudaTidyCompiler cudaTidyChecks cudaTidyAnalysis $<TARGET_FILE:clangTidy>)

add_subdirectory(linked)
