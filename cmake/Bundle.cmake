# Run by CPack: copies into the tarball Clang's headers and the programs' shared libraries, except the C library.

cmake_policy(VERSION 3.25)
if(NOT CPACK_GENERATOR STREQUAL "TGZ")
  return()
endif()

set(prefix ${CPACK_TEMPORARY_INSTALL_DIRECTORY})
set(private ${prefix}/${CPACK_CUDA_TIDY_PRIVATE_DIR})
file(REAL_PATH ${private}/clang/include headers)
file(REMOVE ${private}/clang ${private}/toolkit)
file(COPY ${headers}/ DESTINATION ${private}/clang/include)

set(licences ${prefix}/share/doc/cuda-tidy/bundled)
file(MAKE_DIRECTORY ${licences})

# Copies into a private folder what the named programs need and lib/ does not hold yet.
function(bundle folder)
  list(TRANSFORM ARGN PREPEND ${prefix}/bin/ OUTPUT_VARIABLE programs)
  # Debian reaches one library through two folders, which CMake calls a conflict.
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs}
    RESOLVED_DEPENDENCIES_VAR libraries CONFLICTING_DEPENDENCIES_PREFIX twice
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|m|pthread|rt)\\.so")
  foreach(name IN LISTS twice_FILENAMES)
    list(GET twice_${name} 0 library)
    list(APPEND libraries ${library})
  endforeach()

  file(MAKE_DIRECTORY ${private}/${folder})
  foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    if(EXISTS ${private}/lib/${name})
      continue()
    endif()
    file(REAL_PATH ${library} file)
    file(COPY_FILE ${file} ${private}/${folder}/${name})

    cmake_path(GET file FILENAME real_name)
    execute_process(COMMAND dpkg-query --search "*/${real_name}" OUTPUT_VARIABLE owner ERROR_QUIET)
    if(owner MATCHES "^([^:]+):")
      file(COPY_FILE /usr/share/doc/${CMAKE_MATCH_1}/copyright ${licences}/${CMAKE_MATCH_1}.copyright RESULT ignored)
    endif()
  endforeach()
endfunction()

bundle(lib cuda-tidy cuda-clangd)
# The wheel leaves this program out, and so LLVM's shared libraries.
bundle(llvm cuda-clang-tidy)
