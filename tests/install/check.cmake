# Installs BUILD_DIR under WORK_DIR, moves the installation, and uses it as another project would.
function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

set(prefix "${WORK_DIR}/moved prefix")
file(REMOVE_RECURSE ${WORK_DIR})
run(${CMAKE_COMMAND} --install ${BUILD_DIR} --config ${CONFIG} --prefix ${WORK_DIR}/prefix)
file(RENAME ${WORK_DIR}/prefix ${prefix})
if(WIN32)
  set(ENV{PATH} "${prefix}/bin;$ENV{PATH}")
endif()

load_cache(${BUILD_DIR} READ_WITH_PREFIX built_ CMAKE_GENERATOR
  CMAKE_C_COMPILER CMAKE_C_FLAGS CMAKE_CXX_COMPILER CMAKE_CXX_FLAGS)
foreach(language IN ITEMS C CXX)
  run(${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_LIST_DIR} ${WORK_DIR}/${language}
    --build-generator ${built_CMAKE_GENERATOR}
    --build-options -DLANGUAGE=${language} -DCMAKE_PREFIX_PATH=${prefix}
      -DCMAKE_${language}_COMPILER=${built_CMAKE_${language}_COMPILER}
      -DCMAKE_${language}_FLAGS=${built_CMAKE_${language}_FLAGS}
    --test-command consumer)
endforeach()

file(WRITE ${WORK_DIR}/script "update 2\n")
execute_process(COMMAND ${prefix}/bin/fsm run ${CHART} ${WORK_DIR}/script
  OUTPUT_VARIABLE printed COMMAND_ERROR_IS_FATAL ANY)
if(NOT printed STREQUAL "Idle\nPatrol\n")
  message(FATAL_ERROR "The installed command printed:\n${printed}")
endif()
