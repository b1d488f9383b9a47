# Hides every symbol but fsm_*, so that the library cannot clash with its host's C++ code.
target_compile_definitions(fsm PRIVATE FSM_C_ONLY)
if(APPLE)
  target_link_options(fsm PRIVATE "LINKER:-exported_symbol,_fsm_*")
elseif(NOT WIN32)
  set(version_script ${CMAKE_CURRENT_LIST_DIR}/c_only.map)
  target_link_options(fsm PRIVATE "LINKER:--version-script=${version_script}")
  set_target_properties(fsm PROPERTIES LINK_DEPENDS ${version_script})
endif()
