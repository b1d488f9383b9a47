fsm_require(GTest nlohmann_json)
find_package(Threads REQUIRED)

# Builds every source file in `directory` into one GoogleTest program, and runs it as one test.
function(fsm_add_test_program target directory)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${directory}/*.cpp ${directory}/*.c)
  if(NOT sources)
    return()
  endif()
  add_executable(${target} ${sources})
  fsm_compile_options(${target})
  fsm_compile_quickly(${target})
  target_compile_definitions(${target} PRIVATE FSM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PRIVATE fsm::fsm GTest::gmock_main fmt::fmt Threads::Threads)
  add_test(NAME ${target} COMMAND ${target} --gtest_brief=1
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

fsm_add_test_program(fsm_tests cpp)
target_link_libraries(fsm_tests PRIVATE nlohmann_json::nlohmann_json fsm_xxhash)
target_precompile_headers(fsm_tests PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<gmock/gmock.h$<ANGLE-R>>")
target_compile_definitions(fsm_tests PRIVATE FSM_COMMAND="$<TARGET_FILE:fsm_command>")
add_dependencies(fsm_tests fsm_command)

# A program of its own, because it replaces operator new.
fsm_add_test_program(fsm_allocation_tests allocation)
target_link_libraries(fsm_allocation_tests PRIVATE fsm_xxhash)

fsm_add_test_program(fsm_docs_tests docs)
