# The tests of a stand-alone build. dev.sh runs them against the stripped library that is shipped.
set(gtest_disable_pthreads ${EMSCRIPTEN})
fsm_require(GTest)
find_package(Threads REQUIRED)
set(FSM_TESTS_ROOT ${PROJECT_SOURCE_DIR} CACHE STRING "Where the tests find the repository's files")

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/checks)
set(CMAKE_SKIP_BUILD_RPATH ON)
if(EMSCRIPTEN)
  # The last spares the linker minutes of optimising.
  add_link_options(-sNODERAWFS -sEXIT_RUNTIME -O1)
endif()

# CTest runs a check against the library that is not stripped, if this system can.
function(fsm_add_platform_check target)
  add_test(NAME ${target} COMMAND ${target} ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set(paths PATH LD_LIBRARY_PATH DYLD_LIBRARY_PATH)
  list(TRANSFORM paths APPEND "=path_list_prepend:$<TARGET_FILE_DIR:fsm>")
  set_tests_properties(${target} PROPERTIES ENVIRONMENT_MODIFICATION "${paths}")
endfunction()

foreach(target IN ITEMS gtest gmock gmock_main)
  fsm_compile_quickly(${target})
endforeach()

function(fsm_add_platform_tests target library)
  add_executable(${target} ${ARGN})
  fsm_compile_options(${target})
  fsm_compile_quickly(${target})
  target_compile_definitions(${target} PRIVATE FSM_SOURCE_DIR="${FSM_TESTS_ROOT}")
  target_link_libraries(${target} PRIVATE ${library} GTest::gmock_main fmt::fmt
    $<$<NOT:$<BOOL:${EMSCRIPTEN}>>:Threads::Threads>)
  target_link_options(${target} PRIVATE ${static_runtime})
  fsm_add_platform_check(${target} --gtest_brief=1)
endfunction()

set(tests ${PROJECT_SOURCE_DIR}/tests/cpp)
file(GLOB c_tests CONFIGURE_DEPENDS ${tests}/capi_*.cpp)
fsm_add_platform_tests(c_tests fsm ${c_tests})

# Crowds against machines, in each instruction set.
fsm_add_platform_tests(property_tests fsm_cpp_interface
  ${tests}/property_test.cpp ${tests}/random_calls.cpp ${tests}/random_chart.cpp
  ${tests}/random_values.cpp ${tests}/harness.cpp)

foreach(source IN ITEMS allocator.c player.c relay.c ${PROJECT_SOURCE_DIR}/examples/c/pinned_run.c)
  cmake_path(GET source STEM target)
  add_executable(${target} ${source})
  fsm_compile_options(${target})
  target_link_libraries(${target} PRIVATE fsm)
endforeach()
fsm_add_platform_check(pinned_run)
fsm_add_platform_check(player)
if(owns_operator_new)
  fsm_add_platform_check(allocator)
endif()
