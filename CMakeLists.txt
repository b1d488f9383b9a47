cmake_minimum_required(VERSION 3.25)
set(parent_uses_cxx ${CMAKE_CXX_COMPILER_LOADED})
set(parent_version ${CMAKE_PROJECT_VERSION})
project(libfsm VERSION 0.1.0 DESCRIPTION "State machines for games" LANGUAGES C CXX)

option(FSM_STATIC "Build a static library" OFF)
option(FSM_C_ONLY "Export only the C interface and build nothing but the library" OFF)
option(FSM_STANDALONE "Export only the C interface and need only system libraries" OFF)
option(FSM_BUILD_COMMAND "Build the fsm command even in a subproject or with FSM_C_ONLY" OFF)
option(FSM_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
option(FSM_BENCHMARKS "Add the target fsm_bench" OFF)
option(FSM_FUZZERS "Add the libFuzzer targets" OFF)

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests and examples" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  # Windows finds a DLL only beside the program that loads it.
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
elseif(NOT parent_version)
  # project() has just made our version that of a parent without one.
  foreach(suffix IN ITEMS "" _MAJOR _MINOR _PATCH _TWEAK)
    unset(CMAKE_PROJECT_VERSION${suffix} CACHE)
  endforeach()
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT FSM_C_ONLY)
  set(builds_programs ON)
else()
  set(builds_programs OFF)
endif()
if(FSM_STANDALONE)
  set(FSM_C_ONLY ON)
  set(CMAKE_MSVC_RUNTIME_LIBRARY MultiThreaded$<$<CONFIG:Debug>:Debug>)
endif()

if(EMSCRIPTEN OR IOS)
  set(FSM_STATIC ON)
endif()
if(EMSCRIPTEN)
  include(cmake/WebAssembly.cmake)
endif()
include(cmake/Dependencies.cmake)
include(cmake/CompileOptions.cmake)
include(cmake/EmbedViewer.cmake)

fsm_require(fmt hwy pugixml xxHash fast_float sleef)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  src/*.cpp capi/*.cpp)
# cmake/Linking.cmake decides where paths.cpp goes.
list(FILTER library_sources EXCLUDE REGEX "^src/(cli/|paths.cpp)")

if(FSM_STATIC)
  add_library(fsm STATIC ${library_sources})
else()
  add_library(fsm SHARED ${library_sources})
endif()
add_library(fsm::fsm ALIAS fsm)
# Compiled as one, so that fsm_fire has FSMSystem::fire inlined.
set_source_files_properties(src/machine/system.cpp capi/running.cpp PROPERTIES UNITY_GROUP running)
set_target_properties(fsm PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
# A hook is called only if it is overridden, so GCC's guess that it is not just costs a jump.
set_source_files_properties(src/machine/fast_path.cpp src/machine/fast_update.cpp
  src/machine/hook_caller.cpp PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-devirtualize-speculatively>)
# GCC would load pairs of words that were just stored one by one, which stalls the processor.
set(crowd_sources ${library_sources})
list(FILTER crowd_sources INCLUDE REGEX "^(src/(columns|crowd|exec/column|exec/filter)/|capi/crowd)")
set_source_files_properties(${crowd_sources} PROPERTIES
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
if(sleef_has_avx)
  target_compile_definitions(fsm PRIVATE FSM_SLEEF_AVX)
  set_property(SOURCE src/exec/vector/sleef_avx.cpp PROPERTY COMPILE_FLAGS -mavx)
  set_property(SOURCE src/exec/vector/sleef_avx512.cpp PROPERTY COMPILE_FLAGS -mavx512f)
  set_source_files_properties(src/exec/vector/sleef_avx.cpp src/exec/vector/sleef_avx512.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
endif()
fsm_compile_options(fsm)
fsm_embed_viewer(fsm)
target_compile_definitions(fsm PRIVATE FSM_BUILDING FSM_VERSION_STRING="${PROJECT_VERSION}")
# CMake would refuse this requirement in a parent project that is written only in C.
if(parent_uses_cxx AND NOT FSM_C_ONLY)
  target_compile_features(fsm INTERFACE $<BUILD_INTERFACE:cxx_std_20>)
endif()
target_include_directories(fsm
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE src)
set_target_properties(fsm PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  POSITION_INDEPENDENT_CODE ON)
if(WIN32)
  set_target_properties(fsm PROPERTIES OUTPUT_NAME libfsm PREFIX "" IMPORT_PREFIX "")
endif()
include(cmake/Linking.cmake)

if(builds_programs AND EMSCRIPTEN)
  fsm_add_web_module()
elseif(FSM_BUILD_COMMAND OR (builds_programs AND NOT ANDROID AND NOT IOS))
  fsm_require(CLI11 httplib)
  find_package(Threads REQUIRED)
  file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.cpp)
  add_executable(fsm_command ${command_sources})
  fsm_compile_options(fsm_command)
  fsm_use_utf8_arguments(fsm_command)
  target_compile_definitions(fsm_command PRIVATE FSM_VERSION_STRING="${PROJECT_VERSION}")
  target_link_libraries(fsm_command PRIVATE fsm_cpp_interface CLI11::CLI11 fmt::fmt fsm_httplib
    Threads::Threads)
  # MinGW also writes an import library for a program, which must not replace the DLL's.
  set_target_properties(fsm_command PROPERTIES OUTPUT_NAME fsm ARCHIVE_OUTPUT_NAME fsm_command)
endif()

if(FSM_INSTALL)
  include(cmake/Install.cmake)
endif()

if(builds_programs AND BUILD_TESTING)
  enable_testing()
endif()
if(builds_programs AND FSM_STANDALONE)
  if(BUILD_TESTING)
    add_subdirectory(tests/platforms)
  endif()
elseif(builds_programs)
  if(BUILD_TESTING)
    add_subdirectory(examples)
    add_subdirectory(tests)
  else()
    add_subdirectory(examples EXCLUDE_FROM_ALL)
  endif()
  if(FSM_BENCHMARKS)
    add_subdirectory(tests/bench EXCLUDE_FROM_ALL)
  endif()
  if(FSM_FUZZERS)
    add_subdirectory(tests/fuzz EXCLUDE_FROM_ALL)
  endif()
endif()
