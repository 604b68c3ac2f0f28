# The tests of images. They make their own, of the other tests' objects and of these.

foreach(name incomplete loader)
  cli_object(${name} ${programs}/${name}.c)
  add_library(cli-${name}-archive STATIC $<TARGET_OBJECTS:cli-${name}-object>)
  set_target_properties(cli-${name}-archive PROPERTIES OUTPUT_NAME ${name} PREFIX "")
endforeach()

add_custom_command(OUTPUT process-pic.o process-fixed.o
  COMMAND ${gcc} -O2 -D_GNU_SOURCE -fPIC -c ${programs}/process.c -o process-pic.o
  COMMAND ${gcc} -O2 -D_GNU_SOURCE -fno-pic -c ${programs}/process.c -o process-fixed.o
  DEPENDS ${programs}/process.c VERBATIM)
add_custom_target(cli-image-inputs DEPENDS process-pic.o cli-incomplete-archive cli-loader-archive)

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

# This one makes none: its images are in kept/.
roost_test(cli-image-kept SOURCES image_kept.c LINK cli-harness)
add_dependencies(test-cli-image-kept roost-command)
