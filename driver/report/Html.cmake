# Joins the files of html/ into one string literal for Html.cpp.

set(folder ${CMAKE_CURRENT_LIST_DIR}/html)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  ${folder}/page.html ${folder}/page.css ${folder}/drawing.js ${folder}/page.js)
file(READ ${folder}/page.html template)
file(READ ${folder}/page.css style)
file(READ ${folder}/drawing.js drawing)
file(READ ${folder}/page.js listing)
set(script "${drawing}\n${listing}")
string(CONFIGURE "${template}" page @ONLY)
file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/HtmlPage.inc CONTENT "R\"html(@page@)html\"\n" @ONLY)
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/Html.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
