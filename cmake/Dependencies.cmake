# Third-party packages: the installed one where there is one, a pinned download otherwise.
# A stand-alone build always compiles its own. package.sh reads the pins from this file.
include(FetchContent)
include(${CMAKE_CURRENT_LIST_DIR}/Sleef.cmake)

# Remembers where a package that is compiled here has its sources, for its licence.
function(fsm_note_sources package directory)
  set_property(GLOBAL PROPERTY FSM_SOURCES_OF_${package} ${directory})
endfunction()

# Finds `package`, or builds `tag` of a GitHub repository WITHOUT the options named.
function(fsm_find_or_fetch package minimum_version repository tag)
  cmake_parse_arguments(PARSE_ARGV 4 arg "" "" "WITHOUT")
  if(NOT FSM_STANDALONE)
    find_package(${package} ${minimum_version} CONFIG QUIET GLOBAL)
    if(${package}_FOUND)
      return()
    endif()
  endif()

  message(STATUS "Building ${package} from ${repository} ${tag}")
  # These are local to this function, so a parent project keeps its own settings.
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_POLICY_VERSION_MINIMUM 3.10)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_CXX_VISIBILITY_PRESET hidden)
  set(CMAKE_POLICY_DEFAULT_CMP0063 NEW)
  set(CMAKE_POLICY_DEFAULT_CMP0069 NEW)
  set(CMAKE_POLICY_DEFAULT_CMP0091 NEW)
  set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
  set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
  if(FSM_STANDALONE AND NOT MSVC)
    string(APPEND CMAKE_CXX_FLAGS_RELEASE " -Os -ffunction-sections")
    set(PUGIXML_NO_XPATH ON)
    # Any use of a stream would link in 300 KB of libstdc++.
    set(PUGIXML_NO_STL ON)
  endif()
  foreach(option IN ITEMS BUILD_SHARED_LIBS BUILD_TESTING ${arg_WITHOUT})
    set(${option} OFF)
  endforeach()

  # Naming no real subdirectory lets us add the package ourselves, without its install rules.
  FetchContent_Declare(${package}
    GIT_REPOSITORY https://github.com/${repository}.git
    GIT_TAG ${tag}
    GIT_SHALLOW ON
    SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(${package})
  string(TOLOWER ${package} name)
  add_subdirectory(${${name}_SOURCE_DIR} ${${name}_BINARY_DIR} EXCLUDE_FROM_ALL SYSTEM)
  fsm_note_sources(${package} ${${name}_SOURCE_DIR})
endfunction()

# Makes `target` for a package of headers, whose repository has `header` under `subdirectory`.
function(fsm_find_or_fetch_headers target package header repository tag subdirectory)
  string(TOUPPER FSM_${package}_INCLUDE_DIR found)
  set(include_dir "")
  if(NOT FSM_STANDALONE)
    find_path(${found} ${header})
    set(include_dir ${${found}})
  endif()
  if(NOT include_dir)
    FetchContent_Declare(${package}
      GIT_REPOSITORY https://github.com/${repository}.git
      GIT_TAG ${tag}
      GIT_SHALLOW ON
      SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(${package})
    string(TOLOWER ${package} name)
    cmake_path(ABSOLUTE_PATH subdirectory BASE_DIRECTORY ${${name}_SOURCE_DIR} NORMALIZE
      OUTPUT_VARIABLE include_dir)
    fsm_note_sources(${package} ${${name}_SOURCE_DIR})
  endif()
  add_library(${target} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${target} INTERFACE ${include_dir})
endfunction()

# Names the script of the layout library in the viewer's page, and its licence. Debian has it in
# python3-xstatic-dagre. It is only text, so a stand-alone build takes the installed one too.
function(fsm_find_or_fetch_dagre script licence)
  find_file(FSM_DAGRE_SCRIPT dagre.min.js NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
    PATHS /usr/lib/python3/dist-packages/xstatic/pkg/dagre/data)
  find_file(FSM_DAGRE_LICENCE copyright NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
    PATHS /usr/share/doc/python3-xstatic-dagre)
  if(NOT FSM_DAGRE_SCRIPT OR NOT FSM_DAGRE_LICENCE)
    FetchContent_Declare(dagre
      GIT_REPOSITORY https://github.com/dagrejs/dagre.git
      GIT_TAG v1.1.8
      GIT_SHALLOW ON
      SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(dagre)
    set(FSM_DAGRE_SCRIPT ${dagre_SOURCE_DIR}/dist/dagre.min.js)
    set(FSM_DAGRE_LICENCE ${dagre_SOURCE_DIR}/LICENSE)
  endif()
  set_property(GLOBAL PROPERTY FSM_LICENCE_OF_dagre ${FSM_DAGRE_LICENCE})
  set(${script} ${FSM_DAGRE_SCRIPT} PARENT_SCOPE)
  set(${licence} ${FSM_DAGRE_LICENCE} PARENT_SCOPE)
endfunction()

# SLEEF promises the same bits on every platform, but not in every version, so no other will do.
function(fsm_find_or_fetch_sleef repository version)
  find_package(PkgConfig QUIET)
  if(PkgConfig_FOUND AND NOT FSM_STANDALONE AND NOT CMAKE_CROSSCOMPILING)
    pkg_check_modules(FSM_SLEEF QUIET sleef=${version})
  endif()
  if(FSM_SLEEF_FOUND)
    add_library(fsm_sleef INTERFACE IMPORTED GLOBAL)
    target_link_libraries(fsm_sleef INTERFACE ${FSM_SLEEF_LINK_LIBRARIES})
    return()
  endif()
  message(STATUS "Building sleef from ${repository} ${version}")
  FetchContent_Declare(sleef
    GIT_REPOSITORY https://github.com/${repository}.git
    GIT_TAG ${version}
    GIT_SHALLOW ON
    SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(sleef)
  fsm_build_sleef(${sleef_SOURCE_DIR})
  fsm_note_sources(sleef ${sleef_SOURCE_DIR})
endfunction()

# Provides the targets of each package named, unless a parent project already has.
function(fsm_require)
  if("fmt" IN_LIST ARGN AND NOT TARGET fmt::fmt)
    fsm_find_or_fetch(fmt 9 fmtlib/fmt 11.1.1 WITHOUT FMT_INSTALL FMT_MODULE FMT_OS)
    if(FSM_STANDALONE)
      # Any use of std::locale would link in 300 KB of libstdc++.
      target_compile_definitions(fmt PUBLIC FMT_USE_LOCALE=0)
    endif()
  endif()
  if("hwy" IN_LIST ARGN AND NOT TARGET hwy::hwy)
    if(NOT TARGET hwy)
      fsm_find_or_fetch(hwy 1.0.3 google/highway 1.3.0
        WITHOUT HWY_ENABLE_CONTRIB HWY_ENABLE_EXAMPLES HWY_ENABLE_TESTS)
      if(TARGET hwy)
        # Clang 20 cannot compile this variant, which we do not use.
        target_compile_definitions(hwy PRIVATE HWY_DISABLED_TARGETS=HWY_AVX10_2)
      endif()
    endif()
    if(NOT TARGET hwy::hwy)
      add_library(hwy::hwy ALIAS hwy)
    endif()
  endif()
  if("pugixml" IN_LIST ARGN AND NOT TARGET pugixml::pugixml)
    fsm_find_or_fetch(pugixml 1.13 zeux/pugixml v1.13)
  endif()
  if("xxHash" IN_LIST ARGN AND NOT TARGET fsm_xxhash)
    fsm_find_or_fetch_headers(fsm_xxhash xxHash xxhash.h Cyan4973/xxHash v0.8.1 .)
  endif()
  if("fast_float" IN_LIST ARGN AND NOT TARGET fsm_fast_float)
    fsm_find_or_fetch_headers(fsm_fast_float fast_float fast_float/fast_float.h
      fastfloat/fast_float v3.9.0 include)
  endif()
  if("sleef" IN_LIST ARGN AND NOT TARGET fsm_sleef)
    fsm_find_or_fetch_sleef(shibatch/sleef 3.5.1)
  endif()
  if("CLI11" IN_LIST ARGN AND NOT TARGET CLI11::CLI11)
    fsm_find_or_fetch(CLI11 2.1 CLIUtils/CLI11 v2.1.2)
  endif()
  if("httplib" IN_LIST ARGN AND NOT TARGET fsm_httplib)
    find_package(PkgConfig QUIET)
    if(PkgConfig_FOUND AND NOT FSM_STANDALONE)
      # Debian's is compiled, with options that its users must repeat.
      pkg_check_modules(FSM_HTTPLIB QUIET IMPORTED_TARGET GLOBAL cpp-httplib)
    endif()
    if(TARGET PkgConfig::FSM_HTTPLIB)
      add_library(fsm_httplib ALIAS PkgConfig::FSM_HTTPLIB)
    else()
      fsm_find_or_fetch_headers(fsm_httplib httplib httplib.h yhirose/cpp-httplib v0.41.0 .)
      target_link_libraries(fsm_httplib INTERFACE $<$<BOOL:${WIN32}>:ws2_32>)
    endif()
  endif()
  if("GTest" IN_LIST ARGN AND NOT TARGET GTest::gmock_main)
    fsm_find_or_fetch(GTest 1.12 google/googletest release-1.12.1 WITHOUT INSTALL_GTEST)
  endif()
  if("nlohmann_json" IN_LIST ARGN AND NOT TARGET nlohmann_json::nlohmann_json)
    fsm_find_or_fetch(nlohmann_json 3.11 nlohmann/json v3.11.2)
  endif()
  if("benchmark" IN_LIST ARGN AND NOT TARGET benchmark::benchmark)
    fsm_find_or_fetch(benchmark 1.7 google/benchmark v1.7.1
      WITHOUT BENCHMARK_ENABLE_TESTING BENCHMARK_ENABLE_INSTALL BENCHMARK_ENABLE_WERROR)
  endif()
endfunction()
