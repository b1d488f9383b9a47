# The public headers, as hosts with other compiler settings see them.
add_executable(fsm_strict_host host.cpp)
fsm_compile_options(fsm_strict_host)
fsm_compile_quickly(fsm_strict_host)
# A library with UBSan needs the RTTI of every object that it calls.
target_compile_options(fsm_strict_host PRIVATE -fno-exceptions -Wundef
  $<$<NOT:$<CONFIG:Sanitize>>:-fno-rtti>)
target_link_libraries(fsm_strict_host PRIVATE fsm::fsm)
add_test(NAME fsm_strict_host COMMAND fsm_strict_host)

add_test(NAME fsm_cpp17_gets_one_error
  COMMAND ${CMAKE_CXX_COMPILER} -std=c++17 -fsyntax-only -I include -x c++ include/fsm/fsm.hpp
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(fsm_cpp17_gets_one_error PROPERTIES
  PASS_REGULAR_EXPRESSION "error: [^\n]*needs C..20[^\n]*fsm/fsm.h"
  FAIL_REGULAR_EXPRESSION "error: .*error: ")
