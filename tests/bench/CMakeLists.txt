fsm_require(benchmark)
find_package(Boost 1.74 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(fsm_bench ${sources})
fsm_compile_options(fsm_bench)
target_compile_definitions(fsm_bench PRIVATE FSM_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  # Boost.MSM 1.74 includes headers that Boost itself has deprecated.
  BOOST_ALLOW_DEPRECATED_HEADERS BOOST_BIND_GLOBAL_PLACEHOLDERS)
target_link_libraries(fsm_bench PRIVATE fsm::fsm benchmark::benchmark Boost::headers fmt::fmt)
