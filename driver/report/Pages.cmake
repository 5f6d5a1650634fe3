# Writes the pages of docs/checks/ as string literals for Pages.cpp.

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/checks/cuda-*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(literals "")
foreach(page IN LISTS pages)
  get_filename_component(check ${page} NAME_WE)
  file(READ ${page} text)
  string(APPEND literals "PAGE(\"${check}\", R\"markdown(${text})markdown\")\n")
endforeach()
file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/CheckPages.inc CONTENT "@literals@" @ONLY)
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/Pages.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
