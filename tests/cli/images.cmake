# The tests of images. They make their own, of the other tests' objects and of these.

add_custom_command(OUTPUT process-pic.o process-fixed.o loader.o loader.a
  COMMAND ${gcc} -O2 -D_GNU_SOURCE -fPIC -c ${programs}/process.c -o process-pic.o
  COMMAND ${gcc} -O2 -D_GNU_SOURCE -fno-pic -c ${programs}/process.c -o process-fixed.o
  COMMAND ${gcc} -O2 -fPIC -c ${programs}/loader.c -o loader.o
  COMMAND ${CMAKE_AR} rc loader.a loader.o
  DEPENDS ${programs}/process.c ${programs}/loader.c VERBATIM)
add_custom_target(cli-image-inputs DEPENDS loader.a)

roost_test(cli-image-running SOURCES image_running.c harness/session.c LINK cli-harness)
roost_test(cli-image-inspecting SOURCES image_inspecting.c harness/oracle.c
           LINK cli-harness test-assembler roost)
roost_test(cli-image-saving SOURCES image_saving.c LINK cli-harness roost-commands)
roost_test(cli-image-damage SOURCES image_damage.c LINK cli-harness roost-commands)
target_compile_definitions(test-cli-image-damage PRIVATE
  IS_EMULATED=$<BOOL:${CMAKE_CROSSCOMPILING}> SANITIZERS="${ROOST_SANITIZE}")
foreach(name running inspecting saving damage)
  add_dependencies(test-cli-image-${name} roost-command cli-programs cli-inlined cli-image-inputs)
endforeach()
