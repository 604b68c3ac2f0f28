# cmake -DDOCUMENT=README.md -DOUTPUT=example.c -P extract_example.cmake
# Copies the first C code block of a Markdown document.

cmake_minimum_required(VERSION 3.21)

file(READ ${DOCUMENT} text)
if(NOT text MATCHES "\n```c\n([^`]*)```")
  message(FATAL_ERROR "${DOCUMENT} has no C code block")
endif()
file(WRITE ${OUTPUT} "${CMAKE_MATCH_1}")
