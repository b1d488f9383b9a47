# Another project, written only in LANGUAGE (C or CXX). It uses an installed libfsm, or else builds
# the commit TAG of REPOSITORY.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES ${LANGUAGE})

if(NOT REPOSITORY)
  find_package(fsm REQUIRED)
else()
  include(FetchContent)
  include(settings.cmake)
  FetchContent_Declare(fsm GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${TAG})
  list_settings(before)
  FetchContent_MakeAvailable(fsm)
  expect_settings("${before}")
endif()

add_executable(consumer $<IF:$<STREQUAL:${LANGUAGE},C>,consumer.c,consumer.cpp>)
target_link_libraries(consumer PRIVATE fsm::fsm)
