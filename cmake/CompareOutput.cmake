# cmake -DPROGRAM=... -DEXPECTED=... -P CompareOutput.cmake
# Fails unless PROGRAM succeeds and prints exactly what the file EXPECTED holds.
execute_process(COMMAND ${PROGRAM} OUTPUT_VARIABLE actual COMMAND_ERROR_IS_FATAL ANY)
file(READ ${EXPECTED} expected)
if(NOT actual STREQUAL expected)
  message(NOTICE "--- expected\n${expected}--- printed\n${actual}---")
  message(FATAL_ERROR "The output differs from ${EXPECTED}")
endif()
