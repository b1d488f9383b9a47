include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/fsm)

install(TARGETS fsm EXPORT fsm INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(FSM_C_ONLY)
  install(DIRECTORY include/fsm TYPE INCLUDE FILES_MATCHING PATTERN "*.h")
else()
  install(DIRECTORY include/fsm TYPE INCLUDE)
endif()

install(EXPORT fsm NAMESPACE fsm:: FILE fsm-targets.cmake DESTINATION ${package_dir})
configure_file(cmake/fsm-config.cmake.in fsm-config.cmake @ONLY)
write_basic_package_version_file(fsm-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/fsm-config.cmake ${PROJECT_BINARY_DIR}/fsm-config-version.cmake
  DESTINATION ${package_dir})

include(${CMAKE_CURRENT_LIST_DIR}/PkgConfig.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Notices.cmake)

if(TARGET fsm_command AND (FSM_STATIC OR FSM_STANDALONE))
  install(TARGETS fsm_command)
elseif(TARGET fsm_command)
  # A relative run path lets the command find its library under any prefix.
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  if(APPLE)
    set_property(TARGET fsm_command APPEND PROPERTY INSTALL_RPATH "@loader_path/${bin_to_lib}")
  else()
    set_property(TARGET fsm_command APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
  endif()
  install(TARGETS fsm_command)
endif()
