# Another project, written only in LANGUAGE (C or CXX), that uses an installed libfsm.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES ${LANGUAGE})

find_package(fsm REQUIRED)

add_executable(consumer $<IF:$<STREQUAL:${LANGUAGE},C>,consumer.c,consumer.cpp>)
target_link_libraries(consumer PRIVATE fsm::fsm)
