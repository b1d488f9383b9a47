# Joins the trace viewer's files into one page, and gives it to `target` as viewer_page.hpp.
function(fsm_embed_viewer target)
  set(source ${PROJECT_SOURCE_DIR}/src/inspect/viewer)
  set(generated ${PROJECT_BINARY_DIR}/generated)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
    ${source}/viewer.html ${source}/viewer.css ${source}/viewer.js)

  file(READ ${source}/viewer.html page)
  file(READ ${source}/viewer.css style)
  file(READ ${source}/viewer.js script)
  string(REPLACE "{{style}}" "${style}" page "${page}")
  string(REPLACE "{{script}}" "${script}" page "${page}")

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
