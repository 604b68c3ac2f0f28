# matrix/ runs every kind of lazy call through the same trials. The rest test dispatch.h.

add_library(test-dispatch-support STATIC
  world.c ${ROOST_ARCH}/machine.c ../call/${ROOST_ARCH}/contract.c ../stack/${ROOST_ARCH}/tracing.c
  matrix/kinds.c matrix/objects.c matrix/programs.c matrix/scene.c)
target_link_libraries(test-dispatch-support PUBLIC test-chains)

function(roost_dispatch_test name)
  # An emulator is slow on the private back end, so only the matrix runs there.
  if(NOT CMAKE_CROSSCOMPILING OR name STREQUAL matrix)
    set(variants private)
  endif()
  roost_core_test(${name} SOURCES ${ARGN} ALSO ${variants})
  target_link_libraries(test-${name} PRIVATE test-dispatch-support roost)
  # The dynamic linker's lazy binding is no part of what is stepped through.
  target_link_options(test-${name} PRIVATE LINKER:-z,now)
endfunction()

roost_dispatch_test(matrix matrix/accounts.c matrix/registers.c matrix/resolvers.c
  ../call/${ROOST_ARCH}/detect.c ../call/${ROOST_ARCH}/register_file.S)
roost_dispatch_test(matrix-races matrix/races.c)
roost_dispatch_test(matrix-stepping matrix/stepping.c)

roost_dispatch_test(dispatch answers.c bad_input.c compiled.c layouts.c lifetimes.c model.c)
roost_dispatch_test(dispatch-races races.c)
