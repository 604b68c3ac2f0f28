# cmake -DREADELF=... -DLIBRARY=... -DFEATURES=text [-DCONTROL=library] -P property_notes.cmake
# Checks that a library is marked with the processor's control-flow protections. The linker drops a
# mark that any input lacks, and the system's start files may: so a shared library is held to what
# CONTROL achieves, which has nothing else in it.

cmake_minimum_required(VERSION 3.21)

function(is_marked file result)
  execute_process(COMMAND ${READELF} --notes ${file} OUTPUT_VARIABLE notes COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "feature: ${FEATURES}" found "${notes}")
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

is_marked(${LIBRARY} marked)
if(marked)
  return()
endif()
if(CONTROL)
  is_marked(${CONTROL} possible)
  if(NOT possible)
    message("skipped: this system's start files are not marked with ${FEATURES}")
    return()
  endif()
endif()
message(FATAL_ERROR "${LIBRARY} is not marked with ${FEATURES}")
