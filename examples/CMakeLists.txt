# Each source file is a program: cpp/door.cpp builds as example_cpp_door. Each runs as a test from
# the repository root, and must print what the .expected file beside it holds, if there is one.
file(GLOB examples CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} c/*.c cpp/*.cpp)
file(GLOB expected_outputs CONFIGURE_DEPENDS c/*.expected cpp/*.expected)

foreach(source IN LISTS examples)
  cmake_path(GET source PARENT_PATH language)
  cmake_path(GET source STEM name)
  set(target example_${language}_${name})
  add_executable(${target} ${source})
  fsm_compile_options(${target})
  target_link_libraries(${target} PRIVATE fsm::fsm Threads::Threads $<$<BOOL:${UNIX}>:m>)
  if(language STREQUAL "cpp")
    fsm_compile_quickly(${target})
  endif()

  set(expected ${CMAKE_CURRENT_SOURCE_DIR}/${language}/${name}.expected)
  if(expected IN_LIST expected_outputs)
    set(command ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${target}> -DEXPECTED=${expected}
      -P ${PROJECT_SOURCE_DIR}/cmake/CompareOutput.cmake)
  else()
    set(command ${target})
  endif()
  add_test(NAME ${target} COMMAND ${command} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
