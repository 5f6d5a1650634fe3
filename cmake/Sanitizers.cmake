# Builds everything with AddressSanitizer and UndefinedBehaviorSanitizer. Needs Clang.

# LLVM's own libraries are not instrumented, and some of their classes export no type information.
set(sanitize -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
target_compile_options(cudaTidySettings INTERFACE ${sanitize} -gline-tables-only -fno-omit-frame-pointer)
add_link_options(${sanitize})

# A stock tool can load an instrumented module only if it starts with the runtime. The tests find these first.
execute_process(
  COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
  OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
foreach(tool clang clang++ clang-tidy)
  file(GENERATE OUTPUT ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${tool}
    CONTENT "#!/bin/sh\nLD_PRELOAD='${runtime}' exec '${LLVM_TOOLS_BINARY_DIR}/${tool}' \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endforeach()
