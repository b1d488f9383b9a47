fsm_require(benchmark)
find_package(Boost 1.81 CONFIG REQUIRED)
find_package(Threads REQUIRED)

file(GLOB generator_sources CONFIGURE_DEPENDS generator/*.cpp)
add_executable(fsm_bench_generator ${generator_sources})
fsm_compile_options(fsm_bench_generator)
fsm_compile_quickly(fsm_bench_generator)
target_link_libraries(fsm_bench_generator PRIVATE fmt::fmt)

# It writes the seeded charts, and the baselines in C# and Python, beside these.
set(generated_sources switches.cpp boost_msm.cpp)
add_custom_command(OUTPUT ${generated_sources} COMMAND fsm_bench_generator
  DEPENDS fsm_bench_generator)
add_library(fsm_bench_generated OBJECT ${generated_sources})
fsm_compile_options(fsm_bench_generated)
target_compile_definitions(fsm_bench_generated PRIVATE
  FSM_GENERATED_DIR="${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(fsm_bench_generated PRIVATE .)
target_link_libraries(fsm_bench_generated PRIVATE Boost::headers)
# clang-tidy would look for the sources without building them.
set_target_properties(fsm_bench_generated PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(fsm_bench ${sources})
fsm_compile_options(fsm_bench)
target_compile_definitions(fsm_bench PRIVATE FSM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(fsm_bench PRIVATE
  fsm_bench_generated fsm::fsm benchmark::benchmark Boost::headers fmt::fmt Threads::Threads)

add_executable(fsm_bench_matrix matrix/cpp/player.cpp seeded_crowd.cpp)
fsm_compile_options(fsm_bench_matrix)
target_include_directories(fsm_bench_matrix PRIVATE .)
target_link_libraries(fsm_bench_matrix PRIVATE fsm_bench_generated fsm::fsm)
