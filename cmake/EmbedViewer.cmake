# Joins the trace viewer's files into one page, and gives it to `target` as viewer_page.hpp.

# Appends a module to `script`, after those that it imports. All share one scope, so the names at
# their top levels must differ.
function(fsm_join_module directory name)
  list(APPEND joined ${name})
  file(READ ${directory}/${name} text)
  set(import "import {[^}]*} from \"\\./([a-z]+\\.js)\"")
  string(REGEX MATCHALL "\n${import}" imports "${text}")
  foreach(line IN LISTS imports)
    string(REGEX REPLACE "\n${import}" "\\1" imported "${line}")
    if(NOT imported IN_LIST joined)
      fsm_join_module(${directory} ${imported})
    endif()
  endforeach()
  string(REGEX REPLACE "\n${import};" "" text "${text}")
  string(REPLACE "\nexport " "\n" text "${text}")
  set(script "${script}${text}" PARENT_SCOPE)
  set(joined ${joined} PARENT_SCOPE)
endfunction()

function(fsm_embed_viewer target)
  set(source ${PROJECT_SOURCE_DIR}/src/inspect/viewer)
  set(generated ${PROJECT_BINARY_DIR}/generated)
  file(GLOB files CONFIGURE_DEPENDS ${source}/*.html ${source}/*.css ${source}/*.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})

  set(style "")
  foreach(name IN ITEMS page diagram panels)
    file(READ ${source}/${name}.css text)
    string(APPEND style "${text}")
  endforeach()
  set(script "")
  set(joined "")
  fsm_join_module(${source} main.js)

  # Every page that a user makes is a copy of dagre, so it carries the licence.
  fsm_find_or_fetch_dagre(dagre_file licence_file)
  file(READ ${dagre_file} dagre)
  file(READ ${licence_file} licence)
  string(REPLACE "*/" "* /" licence "${licence}")

  file(READ ${source}/viewer.html page)
  string(REPLACE "{{style}}" "${style}" page "${page}")
  string(REPLACE "{{script}}" "${script}" page "${page}")
  string(REPLACE "{{dagre}}" "/* dagre\n\n${licence}*/\n${dagre}" page "${page}")

  # As numbers, since MSVC limits the length of a string literal.
  string(HEX "${page}" bytes)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  file(CONFIGURE OUTPUT ${generated}/viewer_page.hpp @ONLY CONTENT [[
#pragma once
namespace fsm::detail {
inline constexpr unsigned char viewer_page[] = {@bytes@};
}
]])
  target_include_directories(${target} PRIVATE ${generated})
endfunction()
