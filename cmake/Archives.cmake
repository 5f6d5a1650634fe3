# Clang and LLVM as archives, for the command. Loading the shared libraries takes as long as a third of a small file.

add_library(cudaTidyArchives INTERFACE)
# From archives, Clang would share our instrumented copies of LLVM's inline allocators, and see poisoned memory.
if(CUDA_TIDY_SANITIZE)
  target_link_libraries(cudaTidyArchives INTERFACE $<TARGET_FILE:clangTidy> clang-cpp LLVM)
  return()
endif()

set(archives
  clangAPINotes clangAST clangASTMatchers clangAnalysis clangAnalysisLifetimeSafety clangBasic clangDriver clangEdit
  clangFormat clangFrontend clangIndex clangLex clangOptions clangParse clangRewrite clangSema clangSerialization clangSupport
  clangTidy clangTooling clangToolingCore clangToolingInclusions
  LLVMAnalysis LLVMAsmParser LLVMBinaryFormat LLVMBitReader LLVMBitstreamReader LLVMCore LLVMDebugInfoDWARF
  LLVMDebugInfoDWARFLowLevel LLVMDemangle LLVMFrontendAtomic LLVMFrontendDirective LLVMFrontendHLSL
  LLVMFrontendOffloading LLVMFrontendOpenMP LLVMIRReader LLVMMC LLVMMCParser LLVMObject LLVMObjectYAML LLVMOption
  LLVMPlugins LLVMProfileData LLVMRemarks LLVMScalarOpts LLVMSupport LLVMTargetParser LLVMTextAPI LLVMTransformUtils
  LLVMWindowsDriver)
# Named as files, they do not bring the shared libraries along.
list(TRANSFORM archives REPLACE ".+" "$<TARGET_FILE:\\0>")
list(JOIN archives , archives)

# Debian has the names without a version only in packages that nothing else needs.
find_library(CUDA_TIDY_ZLIB NAMES z libz.so.1 REQUIRED)
find_library(CUDA_TIDY_ZSTD NAMES zstd libzstd.so.1 REQUIRED)

target_link_libraries(cudaTidyArchives INTERFACE $<LINK_GROUP:RESCAN,${archives}> ${CUDA_TIDY_ZLIB} ${CUDA_TIDY_ZSTD})
target_link_options(cudaTidyArchives INTERFACE LINKER:--gc-sections)
