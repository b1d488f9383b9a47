# Lists as NAME=VALUE the settings that a library could change for its parent project.
function(list_settings result)
  get_cmake_property(names VARIABLES)
  list(FILTER names INCLUDE REGEX "^(CMAKE|BUILD|CPACK)_")
  # CMake's own records, and the description, which project() always fills in if it is empty.
  list(FILTER names EXCLUDE REGEX
    "^CMAKE_(CURRENT_|PARENT_LIST_FILE|MATCH_|PROJECT_(DESCRIPTION|HOMEPAGE_URL))")
  set(settings "")
  foreach(name IN LISTS names)
    list(APPEND settings "${name}=${${name}}")
  endforeach()
  foreach(name IN ITEMS COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_OPTIONS)
    get_directory_property(value ${name})
    list(APPEND settings "${name}=${value}")
  endforeach()
  set(${result} "${settings}" PARENT_SCOPE)
endfunction()

function(expect_settings before)
  list_settings(changed)
  list(REMOVE_ITEM changed ${before})
  # These come with enabling C, which a parent written only in C++ has not.
  list(FILTER changed INCLUDE REGEX =)
  list(FILTER changed EXCLUDE REGEX "^CMAKE_C_")
  if(changed)
    list(JOIN changed "\n" changed)
    message(FATAL_ERROR "libfsm changed these settings of its parent:\n${changed}")
  endif()
endfunction()
