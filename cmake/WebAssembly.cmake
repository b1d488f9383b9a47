# Emscripten's flags, which the dependencies need too, and a module for web pages.
option(FSM_WASM_2023 "Use WebAssembly's SIMD and its own exceptions" ON)

if(FSM_WASM_2023)
  set(wasm_exceptions -fwasm-exceptions)
  add_compile_options(-msimd128)
else()
  set(wasm_exceptions -fexceptions)
endif()
add_compile_options(${wasm_exceptions})
# Unity 6.0 has this version, whose C++ library hides the ranges.
if(EMSCRIPTEN_VERSION VERSION_LESS 3.1.41)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-D_LIBCPP_ENABLE_EXPERIMENTAL>)
endif()
add_link_options(-sWASM_BIGINT -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB)

# libfsm.mjs and libfsm.wasm, which export the C interface as it is.
function(fsm_add_web_module)
  set(header ${PROJECT_SOURCE_DIR}/include/fsm/fsm.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(READ ${header} text)
  string(REGEX MATCHALL "\nFSM_C_API [^(]+" exports "${text}")
  list(TRANSFORM exports REPLACE ".* " _)
  list(JOIN exports , exports)

  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  add_executable(fsm_module ${PROJECT_BINARY_DIR}/empty.cpp)
  target_link_libraries(fsm_module PRIVATE fsm)
  target_link_options(fsm_module PRIVATE --no-entry -sMODULARIZE -sEXPORT_ES6 -sALLOW_TABLE_GROWTH
    -sEXPORTED_FUNCTIONS=_malloc,_free,${exports}
    -sEXPORTED_RUNTIME_METHODS=HEAPU8,UTF8ToString,stringToNewUTF8,addFunction,removeFunction)
  set_target_properties(fsm_module PROPERTIES OUTPUT_NAME libfsm SUFFIX .mjs)
  if(FSM_INSTALL)
    install(FILES $<TARGET_FILE:fsm_module> $<TARGET_FILE_DIR:fsm_module>/libfsm.wasm
      DESTINATION web)
  endif()
endfunction()
