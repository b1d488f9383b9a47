# The native part of the wheel: the library and the command. pyproject.toml drives this.
cmake_minimum_required(VERSION 3.25)
project(libfsm_wheel LANGUAGES NONE)

set(LIBFSM_PREBUILT "" CACHE FILEPATH "A library to put in the wheel, in place of building one")
set(LIBFSM_PREBUILT_COMMAND "" CACHE FILEPATH "The fsm command that goes with that library")
add_custom_target(libfsm_wheel)

if(LIBFSM_PREBUILT)
  cmake_path(GET LIBFSM_PREBUILT EXTENSION LAST_ONLY extension)
  file(REAL_PATH ${LIBFSM_PREBUILT} library)
  install(FILES ${library} DESTINATION libfsm RENAME libfsm${extension} COMPONENT python)
  cmake_path(REPLACE_FILENAME library THIRD-PARTY-NOTICES.txt OUTPUT_VARIABLE notices)
  install(FILES ${notices} DESTINATION libfsm COMPONENT python OPTIONAL)
  install(PROGRAMS ${LIBFSM_PREBUILT_COMMAND} DESTINATION libfsm COMPONENT python)
  return()
endif()

enable_language(C CXX)
set(FSM_C_ONLY ON CACHE BOOL "")
set(FSM_BUILD_COMMAND ON CACHE BOOL "")
add_subdirectory(../.. library)
add_dependencies(libfsm_wheel fsm fsm_command)

# A dependency that was downloaded is linked statically. One that the system has as a shared library
# goes beside ours, so that the wheel works where that package is not installed.
if(APPLE)
  set_target_properties(fsm fsm_command PROPERTIES INSTALL_RPATH "@loader_path")
else()
  set_target_properties(fsm fsm_command PROPERTIES INSTALL_RPATH "$ORIGIN")
endif()
install(TARGETS fsm fsm_command RUNTIME_DEPENDENCY_SET dependencies
  LIBRARY DESTINATION libfsm COMPONENT python
  RUNTIME DESTINATION libfsm COMPONENT python)
install(RUNTIME_DEPENDENCY_SET dependencies
  PRE_INCLUDE_REGEXES fmt hwy pugixml httplib
  PRE_EXCLUDE_REGEXES .
  LIBRARY DESTINATION libfsm COMPONENT python
  RUNTIME DESTINATION libfsm COMPONENT python)
