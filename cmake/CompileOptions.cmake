# The language level, warnings and floating-point rules of every target in this project.
function(fsm_compile_options target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
    CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /permissive- /utf-8 /fp:precise /bigobj
      $<$<COMPILE_LANGUAGE:CXX>:/Zc:preprocessor>
      # Exported classes have standard-library members and bases, which both sides compile alike.
      /wd4251 /wd4275
      # `alignas` pads on purpose.
      /wd4324)
    return()
  endif()
  # A fused multiply-add rounds differently, so results would depend on the processor.
  target_compile_options(${target} PRIVATE -ffp-contract=off)
  # Nothing reads errno or the floating-point flags, and keeping them would stop loops from being
  # vectorised. No result changes.
  target_compile_options(${target} PRIVATE -fno-math-errno -fno-trapping-math)
  # Option structs are meant to be written with only the fields that matter.
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wno-missing-field-initializers
    $<$<COMPILE_LANGUAGE:CXX>:-Wnon-virtual-dtor -Woverloaded-virtual>)
  # GCC 12 reports an overlap inside std::string's operator+ (GCC bug 105329).
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
endfunction()

# For code whose speed does not matter: optimising it takes longer than running it.
function(fsm_compile_quickly target)
  target_compile_options(${target} PRIVATE $<IF:$<BOOL:${MSVC}>,/Od,-O0>)
endfunction()

# Has Windows hand a program its arguments in UTF-8, whatever the user's code page.
function(fsm_use_utf8_arguments target)
  if(MSVC)
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/utf8.manifest)
  elseif(WIN32)
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/utf8.rc)
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  endif()
endfunction()
