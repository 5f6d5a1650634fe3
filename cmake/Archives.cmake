# Clang and LLVM as archives, for the command and clangd. Loading the shared libraries takes as long as a third of a small
# file, and they would double the size of the wheel.

add_library(cudaTidyArchives INTERFACE)
add_library(cudaTidyClangdArchives INTERFACE)
# From archives, Clang would share our instrumented copies of LLVM's inline allocators, and see poisoned memory.
if(CUDA_TIDY_SANITIZE)
  target_link_libraries(cudaTidyArchives INTERFACE $<TARGET_FILE:clangTidy> clang-cpp LLVM)
  target_link_libraries(cudaTidyClangdArchives INTERFACE clangDaemon)
  return()
endif()

# Debian has the names without a version only in packages that nothing else needs.
find_library(CUDA_TIDY_ZLIB NAMES z libz.so.1 REQUIRED)
find_library(CUDA_TIDY_ZSTD NAMES zstd libzstd.so.1 REQUIRED)

# Named as files, the archives do not bring the shared libraries along.
function(cuda_tidy_link_archives name)
  list(JOIN ARGN , files)
  target_link_libraries(${name} INTERFACE $<LINK_GROUP:RESCAN,${files}> ${CUDA_TIDY_ZLIB} ${CUDA_TIDY_ZSTD})
  target_link_options(${name} INTERFACE LINKER:--gc-sections)
endfunction()

set(archives
  clangAPINotes clangAST clangASTMatchers clangAnalysis clangAnalysisLifetimeSafety clangBasic clangDriver clangEdit
  clangFormat clangFrontend clangIndex clangLex clangOptions clangParse clangRewrite clangSema clangSerialization clangSupport
  clangTidy clangTooling clangToolingCore clangToolingInclusions
  LLVMAnalysis LLVMAsmParser LLVMBinaryFormat LLVMBitReader LLVMBitstreamReader LLVMCore LLVMDebugInfoDWARF
  LLVMDebugInfoDWARFLowLevel LLVMDemangle LLVMFrontendAtomic LLVMFrontendDirective LLVMFrontendHLSL
  LLVMFrontendOffloading LLVMFrontendOpenMP LLVMIRReader LLVMMC LLVMMCParser LLVMObject LLVMObjectYAML LLVMOption
  LLVMPlugins LLVMProfileData LLVMRemarks LLVMScalarOpts LLVMSupport LLVMTargetParser LLVMTextAPI LLVMTransformUtils
  LLVMWindowsDriver)
list(TRANSFORM archives REPLACE ".+" "$<TARGET_FILE:\\0>")
cuda_tidy_link_archives(cudaTidyArchives ${archives})

# clangd needs a part of nearly every one, and the linker takes only that.
file(GLOB archives ${LLVM_LIBRARY_DIR}/libclang?*.a ${LLVM_LIBRARY_DIR}/libLLVM?*.a)
list(FILTER archives EXCLUDE REGEX "(Main|Tweaks|Remote[A-Za-z]*|Proto)\\.a$")
cuda_tidy_link_archives(cudaTidyClangdArchives ${archives})
if(LLVM_WITH_Z3)
  find_library(CUDA_TIDY_Z3 NAMES z3 libz3.so.4 REQUIRED)
  target_link_libraries(cudaTidyClangdArchives INTERFACE ${CUDA_TIDY_Z3})
endif()
