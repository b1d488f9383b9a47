fsm_require(GTest nlohmann_json)
find_package(Threads REQUIRED)

# Builds every source file in `directory` into one GoogleTest program, and runs it as one test.
# Each suite named after it may be skipped as a whole, and is a test of its own so that CTest says so.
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
  set(others "")
  foreach(suite IN LISTS ARGN)
    string(APPEND others "${suite}.*:")
    add_test(NAME ${target}.${suite} COMMAND ${target} --gtest_brief=1 --gtest_filter=${suite}.*
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${target}.${suite} PROPERTIES SKIP_REGULAR_EXPRESSION "\\[  SKIPPED \\]")
  endforeach()
  add_test(NAME ${target} COMMAND ${target} --gtest_brief=1 --gtest_filter=-${others}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

fsm_add_test_program(fsm_tests cpp Conformance SystemLocale)
target_link_libraries(fsm_tests PRIVATE nlohmann_json::nlohmann_json fsm_xxhash)
target_precompile_headers(fsm_tests PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<gmock/gmock.h$<ANGLE-R>>")
target_compile_definitions(fsm_tests PRIVATE FSM_COMMAND="$<TARGET_FILE:fsm_command>")
add_dependencies(fsm_tests fsm_command)
set_tests_properties(fsm_tests PROPERTIES COST 100)  # The longest starts first.

# A locale with a decimal comma, since glibc has only those that were asked for.
find_program(FSM_LOCALEDEF localedef)
if(FSM_LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE)
  add_custom_command(OUTPUT de_DE/LC_NUMERIC
    COMMAND ${FSM_LOCALEDEF} -i de_DE -f ISO-8859-1 ${CMAKE_CURRENT_BINARY_DIR}/de_DE)
  target_sources(fsm_tests PRIVATE de_DE/LC_NUMERIC)
  set_source_files_properties(cpp/locale_test.cpp PROPERTIES
    COMPILE_DEFINITIONS FSM_LOCALE_DIR="${CMAKE_CURRENT_BINARY_DIR}" SKIP_PRECOMPILE_HEADERS ON)
endif()

# A program of its own, because it replaces operator new.
fsm_add_test_program(fsm_allocation_tests allocation)
target_link_libraries(fsm_allocation_tests PRIVATE fsm_xxhash pugixml::pugixml)

# Another, so that ThreadSanitizer need build no more.
fsm_add_test_program(fsm_thread_tests threads)
target_sources(fsm_thread_tests PRIVATE cpp/random_chart.cpp cpp/random_calls.cpp
  cpp/random_values.cpp)

fsm_add_test_program(fsm_docs_tests docs)

if(NOT MSVC)
  add_subdirectory(strict)
endif()
