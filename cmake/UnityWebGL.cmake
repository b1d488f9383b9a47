# Builds the library with a Unity editor's own Emscripten, and puts it into a project, where it
# overrides the package's. It needs Ninja and git.
#
#   cmake -DUNITY=EDITOR_FOLDER -DPROJECT=PROJECT_FOLDER -P cmake/UnityWebGL.cmake
#
# Add -DWASM_2023=OFF for a player that does not target WebAssembly 2023. OPTIONS is a list of
# further arguments for CMake.
cmake_minimum_required(VERSION 3.25)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)
set(WASM_2023 ON CACHE BOOL "")
foreach(folder IN ITEMS UNITY PROJECT)
  file(TO_CMAKE_PATH "${${folder}}" ${folder})
  get_filename_component(${folder} "${${folder}}" ABSOLUTE)
endforeach()

if(NOT IS_DIRECTORY "${PROJECT}/Assets")
  message(FATAL_ERROR "-DPROJECT must name a Unity project, but ${PROJECT} has no Assets folder.")
endif()
set(web_support PlaybackEngines/WebGLSupport/BuildTools/Emscripten)
find_path(tools emscripten/emscripten-version.txt NO_DEFAULT_PATH
  PATHS "${UNITY}/Editor/Data/${web_support}" "${UNITY}/${web_support}")
if(NOT tools)
  message(FATAL_ERROR "-DUNITY must name an editor's folder, such as Unity/Hub/Editor/6000.0.1f1, "
    "with Web Build Support installed. ${UNITY} has no ${web_support}.")
endif()
file(READ "${tools}/emscripten/emscripten-version.txt" version)
string(REGEX MATCH "[0-9.]+[0-9]" version "${version}")
if(version VERSION_LESS 3.1.38)
  message(FATAL_ERROR "Emscripten ${version} lacks parts of C++20. Use Unity 2023.2 or later.")
endif()

# The editor's folder may be read-only, so Emscripten gets a cache of ours.
set(build ${root}/build/unity-webgl/${version})
find_program(node node PATHS "${tools}/node" NO_DEFAULT_PATH REQUIRED)
find_program(python NAMES python3 python NAMES_PER_DIR HINTS "${tools}/python" PATH_SUFFIXES bin
  REQUIRED)
file(WRITE ${build}/config "LLVM_ROOT = r'''${tools}/llvm'''
BINARYEN_ROOT = r'''${tools}/binaryen'''
NODE_JS = [r'''${node}''']
CACHE = r'''${build}/cache'''
")
set(ENV{EM_CONFIG} ${build}/config)
set(ENV{EMSDK_PYTHON} ${python})

execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${CMAKE_COMMAND} -S ${root} -B ${build} -G Ninja
  --toolchain "${tools}/emscripten/cmake/Modules/Platform/Emscripten.cmake"
  -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY -DFSM_STANDALONE=ON -DBUILD_TESTING=OFF
  -DFSM_WASM_2023=${WASM_2023} ${OPTIONS})
execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${CMAKE_COMMAND} --build ${build} --target fsm)
file(COPY ${build}/lib/libfsm.a DESTINATION "${PROJECT}/Assets/Plugins/WebGL")
message("Built ${PROJECT}/Assets/Plugins/WebGL/libfsm.a with Emscripten ${version}")
