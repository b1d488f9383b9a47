# What the library holds, needs and exports in each kind of build.

set(dependencies fmt::fmt hwy::hwy pugixml::pugixml fsm_xxhash fsm_fast_float fsm_sleef)
if(UNIX AND NOT APPLE AND NOT EMSCRIPTEN)
  set(is_elf ON)
else()
  set(is_elf OFF)
endif()

# The packages that a program must find in order to link the static library.
set(external_packages "")

# Copies a dependency that is compiled here into the archive, so that one file is enough.
function(fsm_embed_or_require package target own_target)
  get_property(sources GLOBAL PROPERTY FSM_SOURCES_OF_${package})
  if(sources)
    target_sources(fsm PRIVATE $<TARGET_OBJECTS:${own_target}>)
    target_link_libraries(fsm PRIVATE $<BUILD_INTERFACE:${target}>)
  else()
    target_link_libraries(fsm PRIVATE ${target})
    set(external_packages ${external_packages} ${package} PARENT_SCOPE)
  endif()
endfunction()

if(FSM_STATIC)
  target_compile_definitions(fsm PUBLIC FSM_STATIC)
  fsm_embed_or_require(fmt fmt::fmt fmt)
  fsm_embed_or_require(hwy hwy::hwy hwy)
  fsm_embed_or_require(pugixml pugixml::pugixml pugixml-static)
  get_property(is_sleef_built GLOBAL PROPERTY FSM_SOURCES_OF_sleef)
  if(is_sleef_built)
    target_sources(fsm PRIVATE $<TARGET_OBJECTS:fsm_sleef>)
  else()
    # It has no CMake package for a program to find.
    get_target_property(installed_sleef fsm_sleef INTERFACE_LINK_LIBRARIES)
    target_link_libraries(fsm PRIVATE ${installed_sleef})
  endif()
  target_link_libraries(fsm PRIVATE $<BUILD_INTERFACE:fsm_xxhash> $<BUILD_INTERFACE:fsm_fast_float>)
else()
  target_link_libraries(fsm PRIVATE ${dependencies})
endif()

if(is_elf)
  # The library's calls to its own exported functions are direct, and can be inlined.
  target_compile_options(fsm PRIVATE -fno-semantic-interposition)
  target_link_options(fsm PRIVATE LINKER:-Bsymbolic-functions)
endif()
if(EMSCRIPTEN)
  target_link_options(fsm INTERFACE ${wasm_exceptions})
elseif(ANDROID)
  target_link_options(fsm PRIVATE LINKER:-z,max-page-size=16384)
endif()

if(FSM_C_ONLY)
  # Hides every symbol but fsm_*, so that the library cannot clash with its host's C++ code.
  target_compile_definitions(fsm PRIVATE FSM_C_ONLY)
  if(APPLE)
    target_link_options(fsm PRIVATE "LINKER:-exported_symbol,_fsm_*")
  elseif(is_elf)
    set(version_script ${CMAKE_CURRENT_LIST_DIR}/c_only.map)
    target_link_options(fsm PRIVATE "LINKER:--version-script,${version_script}")
    set_target_properties(fsm PROPERTIES LINK_DEPENDS ${version_script})
  endif()
else()
  # Until 1.0, each minor version may change the binary interface.
  set_target_properties(fsm PROPERTIES
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()

# Our own programs that use the C++ interface link this.
add_library(fsm_cpp_interface INTERFACE)
if(FSM_C_ONLY AND NOT FSM_STATIC)
  # The library does not export it, so they take its objects instead.
  target_compile_definitions(fsm_cpp_interface INTERFACE FSM_STATIC)
  target_include_directories(fsm_cpp_interface INTERFACE include)
  target_sources(fsm_cpp_interface INTERFACE $<TARGET_OBJECTS:fsm> src/paths.cpp)
  target_link_libraries(fsm_cpp_interface INTERFACE ${dependencies})
else()
  target_sources(fsm PRIVATE src/paths.cpp)
  target_link_libraries(fsm_cpp_interface INTERFACE fsm)
endif()

if(FSM_STANDALONE AND APPLE)
  # By itself, the linker signs only for Apple silicon.
  target_link_options(fsm PRIVATE LINKER:-dead_strip,-adhoc_codesign)
  target_link_options(fsm_cpp_interface INTERFACE LINKER:-dead_strip,-adhoc_codesign)
elseif(FSM_STANDALONE AND NOT MSVC AND NOT EMSCRIPTEN)
  # Before glibc 2.34, libstdc++ skips its locks unless libpthread is loaded.
  set(static_runtime -static-libstdc++ -static-libgcc $<IF:$<BOOL:${MINGW}>,-static,-pthread>)
  target_compile_options(fsm PRIVATE -ffunction-sections)
  target_link_options(fsm PRIVATE LINKER:--gc-sections $<$<BOOL:${is_elf}>:LINKER:-z,defs>)
  target_link_options(fsm PRIVATE ${static_runtime})
  target_link_options(fsm_cpp_interface INTERFACE LINKER:--gc-sections ${static_runtime})
endif()

# Apple's compiler links the system's C++ library, which would go on using the host's.
if(FSM_STANDALONE AND NOT FSM_STATIC AND NOT CMAKE_CXX_COMPILER_ID STREQUAL AppleClang)
  set(owns_operator_new ON)
  target_compile_definitions(fsm PRIVATE FSM_OWNS_OPERATOR_NEW)
  set(include_first $<IF:$<BOOL:${MSVC}>,/FI,-include>)
  target_compile_options(fmt PUBLIC
    "$<$<COMPILE_LANGUAGE:CXX>:${include_first}${PROJECT_SOURCE_DIR}/src/support/fmt_heap.hpp>")
endif()
