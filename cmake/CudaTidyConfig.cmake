# The installed CMake package: find_package(CudaTidy).

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(CudaTidy_FOUND FALSE)
  set(CudaTidy_NOT_FOUND_MESSAGE "CudaTidy needs CMake 3.20 or newer")
  return()
endif()

if(NOT TARGET CudaTidy::cuda-tidy)
  get_filename_component(CudaTidy_EXECUTABLE "${CMAKE_CURRENT_LIST_DIR}/../../../bin/cuda-tidy" REALPATH)
  add_executable(CudaTidy::cuda-tidy IMPORTED GLOBAL)
  set_target_properties(CudaTidy::cuda-tidy PROPERTIES IMPORTED_LOCATION "${CudaTidy_EXECUTABLE}")
endif()

# Adds the target <name>, which lints the sources of the given targets and fails if there are findings.
#   cuda_tidy_add_lint_target(<name> TARGETS <target>... [OPTIONS <option of cuda-tidy>...])
function(cuda_tidy_add_lint_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "TARGETS;OPTIONS")
  if(NOT arg_TARGETS OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: cuda_tidy_add_lint_target(<name> TARGETS <target>... [OPTIONS <option>...])")
  endif()

  set(files)
  foreach(target IN LISTS arg_TARGETS)
    set_property(TARGET ${target} PROPERTY EXPORT_COMPILE_COMMANDS ON)
    get_target_property(folder ${target} SOURCE_DIR)
    # Generator expressions also see the sources that are added after this call.
    set(sources "$<FILTER:$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},SOURCES>>,INCLUDE,[.](cu|c|cc|cpp|cxx)$>")
    set(relative "$<FILTER:${sources},EXCLUDE,^/>")
    list(APPEND files
      "$<FILTER:${sources},INCLUDE,^/>"
      "$<$<BOOL:${relative}>:${folder}/$<JOIN:${relative},$<SEMICOLON>${folder}/>>")
  endforeach()

  add_custom_target(${name}
    COMMAND CudaTidy::cuda-tidy -p "${CMAKE_BINARY_DIR}" ${arg_OPTIONS} "${files}"
    WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}"
    COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)
endfunction()
