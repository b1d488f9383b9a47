# The tests of a stand-alone build. dev.sh runs them against the stripped library that is shipped.
fsm_require(GTest)
find_package(Threads REQUIRED)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/checks)
set(CMAKE_SKIP_BUILD_RPATH ON)

foreach(target IN ITEMS gtest gmock gmock_main)
  fsm_compile_quickly(${target})
endforeach()

function(fsm_add_platform_tests target library)
  add_executable(${target} ${ARGN})
  fsm_compile_options(${target})
  fsm_compile_quickly(${target})
  target_compile_definitions(${target} PRIVATE FSM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PRIVATE ${library} GTest::gmock_main fmt::fmt Threads::Threads)
  target_link_options(${target} PRIVATE ${static_runtime})
endfunction()

set(tests ${PROJECT_SOURCE_DIR}/tests/cpp)
file(GLOB c_tests CONFIGURE_DEPENDS ${tests}/capi_*.cpp)
fsm_add_platform_tests(c_tests fsm ${c_tests})

# Crowds against machines, in each instruction set.
fsm_add_platform_tests(property_tests fsm_cpp_interface
  ${tests}/property_test.cpp ${tests}/random_calls.cpp ${tests}/random_chart.cpp
  ${tests}/random_values.cpp ${tests}/harness.cpp)

foreach(source IN ITEMS allocator.c relay.c ${PROJECT_SOURCE_DIR}/examples/c/pinned_run.c)
  cmake_path(GET source STEM target)
  add_executable(${target} ${source})
  fsm_compile_options(${target})
  target_link_libraries(${target} PRIVATE fsm)
endforeach()
