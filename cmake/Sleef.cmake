# Compiles the few functions of SLEEF that src/expression/sleef.hpp declares. SLEEF's own build
# makes hundreds, and runs programs of its own to name them, which cross-compiling cannot.

# On Windows, GCC would pass its vectors on a stack that it has not aligned.
if(CMAKE_SYSTEM_NAME MATCHES "Linux|Android" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64"
   AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(sleef_has_avx ON)
else()
  set(sleef_has_avx OFF)
endif()

# Each function is `name:function in SLEEF's source:parameters`. SLEEF compiles its source twice,
# and the `cinz` functions are some from each.
function(fsm_add_sleef_source directory variant lanes option condition is_deterministic)
  set(one "(vdouble x)" "(x)")
  set(two "(vdouble x, vdouble y)" "(x, y)")
  set(wrappers "")
  foreach(function IN LISTS ARGN)
    string(REPLACE : ";" function ${function})
    list(POP_FRONT function name inner count)
    list(GET ${count} 0 parameters)
    list(GET ${count} 1 arguments)
    string(APPEND wrappers "vdouble Sleef_cinz_${name}d${lanes}_u10${variant}${parameters} "
      "{ return ${inner}${arguments}; }\n")
  endforeach()
  set(DETERMINISTIC ${is_deterministic})
  set(source ${directory}/${variant}_${is_deterministic}.c)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#if @condition@
#define @option@
#cmakedefine DETERMINISTIC
#include "misc.h"
#undef EXPORT
#define EXPORT static
#include "sleefsimddp.c"
@wrappers@#endif
]])
  target_sources(fsm_sleef PRIVATE ${source})
  if(variant STREQUAL avx)
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -mavx)
  elseif(variant STREQUAL avx512fnofma)
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -mavx512f)
  endif()
endfunction()

function(fsm_build_sleef sources)
  add_library(fsm_sleef STATIC EXCLUDE_FROM_ALL ${sources}/src/libm/rempitab.c)
  foreach(folder IN ITEMS libm common arch)
    target_include_directories(fsm_sleef PRIVATE ${sources}/src/${folder})
  endforeach()
  target_compile_definitions(fsm_sleef PRIVATE SLEEF_STATIC_LIBS NDEBUG)
  if(MSVC)
    target_compile_options(fsm_sleef PRIVATE /fp:precise /w)
  else()
    target_compile_options(fsm_sleef PRIVATE -ffp-contract=off -fno-math-errno -w)
  endif()
  set_target_properties(fsm_sleef PROPERTIES POSITION_INDEPENDENT_CODE ON
    C_VISIBILITY_PRESET hidden COMPILE_WARNING_AS_ERROR OFF EXPORT_COMPILE_COMMANDS OFF)

  # The source decides, since one build can be for two processors.
  set(variants "purec:1:ENABLE_PUREC_SCALAR:1"
    "sse2:2:ENABLE_SSE2:defined(__x86_64__)"
    "advsimdnofma:2:ENABLE_ADVSIMDNOFMA:defined(__aarch64__)")
  if(sleef_has_avx)
    list(APPEND variants "avx:4:ENABLE_AVX:defined(__x86_64__)"
      "avx512fnofma:8:ENABLE_AVX512FNOFMA:defined(__x86_64__)")
  endif()
  foreach(variant IN LISTS variants)
    string(REPLACE : ";" variant ${variant})
    set(common ${CMAKE_CURRENT_BINARY_DIR}/sleef ${variant})
    fsm_add_sleef_source(${common} ON sin:xsin_u1:one cos:xcos_u1:one exp:xexp:one
      atan2:xatan2_u1:two)
    fsm_add_sleef_source(${common} OFF log:xlog_u1:one pow:xpow:two)
  endforeach()
endfunction()
