# tests/ mirrors src/, with elf/ and cli/ for the clients. Each file is one cmocka program.

find_library(CMOCKA_LIBRARY cmocka REQUIRED)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra>")

# roost_test(NAME SOURCES file... [LINK library...]) builds test-NAME and registers it as NAME.
function(roost_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(test-${name} ${arg_SOURCES})
  target_include_directories(test-${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test-${name} PRIVATE ${arg_LINK} ${CMOCKA_LIBRARY})
  add_test(NAME ${name} COMMAND test-${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endfunction()

if(ROOST_ELF)
  add_subdirectory(elf)
endif()
if(ROOST_COMMAND)
  add_subdirectory(cli)
endif()
