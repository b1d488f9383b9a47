# Installs fsm.pc. Its paths are relative to itself, so the installation can be moved.
block()
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX
    BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig OUTPUT_VARIABLE pc_to_prefix)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
    BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE prefix_to_include)

  if(FSM_STATIC)
    set(pc_definitions -DFSM_STATIC)
    list(TRANSFORM external_packages REPLACE "^hwy$" libhwy OUTPUT_VARIABLE pc_requires)
    if(installed_sleef)
      list(APPEND pc_requires sleef)
    endif()
    list(JOIN pc_requires " " pc_requires)
    set(pc_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
    list(REMOVE_ITEM pc_runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES} "")
    list(TRANSFORM pc_runtime PREPEND -l REGEX "^[^/-]")
    list(JOIN pc_runtime " " pc_runtime)
  endif()
  configure_file(${CMAKE_CURRENT_LIST_DIR}/fsm.pc.in fsm.pc @ONLY)
endblock()
install(FILES ${PROJECT_BINARY_DIR}/fsm.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
