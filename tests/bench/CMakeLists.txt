fsm_require(benchmark)
find_package(Boost 1.81 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(fsm_bench ${sources})
fsm_compile_options(fsm_bench)
target_compile_definitions(fsm_bench PRIVATE FSM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(fsm_bench PRIVATE fsm::fsm benchmark::benchmark Boost::headers fmt::fmt)
