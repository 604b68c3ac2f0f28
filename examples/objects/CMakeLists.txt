add_executable(objects calls.c compiler.c frame.c heap.c image.c inlining.c main.c primitives.c
                       program.c reader.c types.c ${ROOST_ARCH}.c)
target_link_libraries(objects PRIVATE roost)
roost_strict(objects)

set(run ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:objects>)
set(samples ${CMAKE_CURRENT_SOURCE_DIR}/samples)

# prints(TEST EXPECTED ARGUMENT...): the run succeeds, and prints what samples/EXPECTED.txt holds.
function(prints test expected)
  add_test(NAME example-objects-${test}
    COMMAND bash -o pipefail -c [["$@" 2>&1 | diff "$0" -]]
            ${samples}/${expected}.txt ${run} ${ARGN})
  set_tests_properties(example-objects-${test} PROPERTIES TIMEOUT 300)
endfunction()

# script(TEST NAME ARGUMENT...): samples/NAME succeeds, given the arguments and then the command.
function(script test name)
  add_test(NAME example-objects-${test} COMMAND ${samples}/${name} ${ARGN} ${run})
  set_tests_properties(example-objects-${test} PROPERTIES TIMEOUT 300)
endfunction()

foreach(sample shapes generics statics delegates failures modules warm inlining invalid)
  prints(${sample} ${sample} ${samples}/${sample}.ob)
  prints(${sample}-stress ${sample} --stress ${samples}/${sample}.ob)
  prints(${sample}-private ${sample} --private --stress ${samples}/${sample}.ob)
  prints(${sample}-no-inline ${sample} --no-inline --stress ${samples}/${sample}.ob)

  # Sanitizers and emulators get one run from the image, and a short one where the stack fills up.
  if(NOT ROOST_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
    script(${sample}-image check-image ${sample} stress,private,again)
  elseif(sample STREQUAL failures)
    script(${sample}-image check-image ${sample} private)
  else()
    script(${sample}-image check-image ${sample} stress)
  endif()
endforeach()
prints(trace statics-trace --trace --no-inline ${samples}/statics.ob)
prints(trace-inlining inlining-trace --trace ${samples}/inlining.ob)

# Every case of invalid.ob does invalidate code, and has the frames that it means to finished.
add_test(NAME example-objects-trace-invalid
  COMMAND bash -o pipefail -c [["$@" 2>&1 | grep -E '^--|invalidated|finishing' | diff "$0" -]]
          ${samples}/invalid-trace.txt ${run} --trace ${samples}/invalid.ob)
set_tests_properties(example-objects-trace-invalid PROPERTIES TIMEOUT 300)

add_test(NAME example-objects-stats COMMAND objects --stats ${samples}/shapes.ob)
set_tests_properties(example-objects-stats PROPERTIES TIMEOUT 300
                     PASS_REGULAR_EXPRESSION "trampolines.virtual +[1-9]")

script(errors check-errors)
script(mismatches check-mismatches)
