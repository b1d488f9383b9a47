# How the library's sources are compiled.
#
# Those of a folder that have the same options are compiled as one file, since most of a compiler's
# and of clang-tidy's time goes on the headers. So the private names within a folder must differ.

# Gives options to the sources that match any of the patterns.
function(fsm_source_options options)
  foreach(pattern IN LISTS ARGN)
    set(matching ${library_sources})
    list(FILTER matching INCLUDE REGEX ${pattern})
    set_property(SOURCE ${matching} APPEND PROPERTY COMPILE_OPTIONS ${options})
  endforeach()
endfunction()

function(fsm_add_library_sources target)
  foreach(source IN LISTS library_sources)
    cmake_path(GET source PARENT_PATH group)
    # So that fsm_fire has FSMSystem::fire inlined.
    if(source MATCHES "^(src/machine/system|capi/running).cpp")
      set(group running)
    endif()
    get_property(options SOURCE ${source} PROPERTY COMPILE_OPTIONS)
    string(MAKE_C_IDENTIFIER "${group}${options}" group)
    list(APPEND groups ${group})
    list(APPEND ${group}_sources ${source})
    set(${group}_options ${options})
  endforeach()

  list(REMOVE_DUPLICATES groups)
  target_sources(${target} PRIVATE ${library_sources})
  foreach(group IN LISTS groups)
    list(LENGTH ${group}_sources count)
    if(count EQUAL 1)
      continue()
    endif()
    # Clang's analyzer looks into the files that one includes only if its name has this word.
    list(GET ${group}_sources 0 first)
    string(REPLACE / _ name UnifiedSource/${first})
    set(unified ${PROJECT_BINARY_DIR}/unified/${name})
    list(TRANSFORM ${group}_sources REPLACE .+ "#include \"../\\0\"\n"
      OUTPUT_VARIABLE lines)
    string(JOIN "" text ${lines})
    file(CONFIGURE OUTPUT ${unified} CONTENT "${text}" @ONLY)
    target_sources(${target} PRIVATE ${unified})
    set_property(SOURCE ${unified} PROPERTY COMPILE_OPTIONS ${${group}_options})
    set_property(SOURCE ${${group}_sources} PROPERTY HEADER_FILE_ONLY ON)
  endforeach()
endfunction()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  src/*.cpp capi/*.cpp)
# Linking.cmake decides where paths.cpp goes.
list(FILTER library_sources EXCLUDE REGEX "^src/(cli/|paths.cpp)")

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # It takes an included source for a header.
  target_compile_options(fsm PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
  # A hook is called only if it is overridden, so GCC's guess that it is not just costs a jump.
  fsm_source_options(-fno-devirtualize-speculatively
    "^src/machine/(fast_path|fast_update|hook_caller)")
  # GCC would load pairs of words that were just stored one by one, which stalls the processor.
  fsm_source_options(-fno-tree-slp-vectorize "^src/(columns|crowd|exec/column|exec/filter)/"
    "^capi/crowd")
  # It would join four masks in a general register, which takes longer than storing each.
  fsm_source_options(-fno-store-merging "^src/exec/vector/kernels")
endif()

if(sleef_has_avx)
  target_compile_definitions(fsm PRIVATE FSM_SLEEF_AVX)
  fsm_source_options(-mavx "sleef_avx.cpp")
  fsm_source_options(-mavx512f "sleef_avx512.cpp")
endif()

if(FSM_STANDALONE AND NOT MSVC)
  # Of these options, a compiler takes the last.
  fsm_source_options($<$<CONFIG:Release>:-O2> .)
  # Only the loops over a crowd, and a machine's calls, gain enough from -O3 to be worth its size.
  fsm_source_options($<$<CONFIG:Release>:-O3> "^src/exec/(column/|filter/filter|vector/)"
    "^src/(columns/columns|crowd/(census|stepping)|snapshot/checksum|machine/system)"
    "^capi/running")
  # What only reads, builds or describes a chart is compiled for size.
  fsm_source_options($<$<CONFIG:Release>:-Os> "^src/(scxml|expression|compile|inspect)/"
    "^src/definition/(definition|mounting|renaming|sources)"
    "^src/exec/filter/(bit_filter|checks|key_range|range_filter)" "^src/crowd/population"
    "^src/machine/(bindings|editor|machine_tables|shapes|translation)" "^src/support/(error|text)"
    "^src/snapshot/(converter|counterparts|fingerprint|restore_log|schema|unnamed_states|waiting)"
    "^capi/(building|catalog|chart|crowd.cpp|inspect)")
endif()

fsm_add_library_sources(fsm)
