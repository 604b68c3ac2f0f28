# The machine is ordinary C. Its program goes through LLVM, into objects that it loads at run time.

set(compile ${PROJECT_SOURCE_DIR}/scripts/compile-statepoints)
set(objects)
foreach(source program.c try.ll)
  get_filename_component(name ${source} NAME_WE)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  add_custom_command(OUTPUT ${object}
    COMMAND ${compile} ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${object}
            --target=${CMAKE_SYSTEM_PROCESSOR}-linux-gnu -g
    DEPENDS ${source} vm.h ${compile} VERBATIM)
  list(APPEND objects ${object})
endforeach()

add_executable(moving-gc fibre.c heap.c main.c ${objects})
set_source_files_properties(${objects} PROPERTIES HEADER_FILE_ONLY ON) # built, but not linked
set_target_properties(moving-gc PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(moving-gc PRIVATE roost-elf roost Threads::Threads)
roost_strict(moving-gc)

set(machine ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:moving-gc>)

# moving_test(NAME EXPECTED argument...)
function(moving_test name expected)
  add_test(NAME ${name}
    COMMAND bash -o pipefail -c [["$@" | diff "$0" -]] ${CMAKE_CURRENT_SOURCE_DIR}/${expected}
            ${machine} ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endfunction()

moving_test(example-moving-gc expected.txt ${objects})

add_test(NAME example-moving-gc-save COMMAND ${machine} --save program.roost ${objects})
set_tests_properties(example-moving-gc-save PROPERTIES FIXTURES_SETUP moving-gc-image)
moving_test(example-moving-gc-image expected.txt --image program.roost)
moving_test(example-moving-gc-stress expected-short.txt --image program.roost --stress --short)
set_tests_properties(example-moving-gc-image example-moving-gc-stress
                     PROPERTIES FIXTURES_REQUIRED moving-gc-image)
