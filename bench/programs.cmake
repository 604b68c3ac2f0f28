# The programs that the stack cases run, which `generate` writes and LLVM compiles. They all go into
# one directory, as parts of the target bench-programs.

set(programs ${CMAKE_CURRENT_BINARY_DIR}/programs)
file(MAKE_DIRECTORY ${programs})

set(generate ${CMAKE_CURRENT_SOURCE_DIR}/generate)
foreach(source walk.c throw.c roots.c maps.c Chain.java)
  add_custom_command(OUTPUT ${programs}/${source}
    COMMAND ${generate} ${source} ${programs}/${source}
    DEPENDS ${generate} peers/Pauses.java VERBATIM)
endforeach()

set(flags --target=${CMAKE_SYSTEM_PROCESSOR}-linux-gnu -O2 -fPIC -fomit-frame-pointer
    -fasynchronous-unwind-tables -fno-semantic-interposition)

function(bench_compile object source)
  add_custom_command(OUTPUT ${programs}/${object}
    COMMAND ${BENCH_CLANG} ${flags} ${ARGN} -c ${source} -o ${object}
    DEPENDS ${programs}/${source} WORKING_DIRECTORY ${programs} VERBATIM)
endfunction()

function(bench_compile_statepoints object source)
  set(compile ${PROJECT_SOURCE_DIR}/scripts/compile-statepoints)
  add_custom_command(OUTPUT ${programs}/${object}
    COMMAND ${compile} ${source} ${object} ${flags}
    DEPENDS ${programs}/${source} ${compile} WORKING_DIRECTORY ${programs} VERBATIM)
endfunction()

bench_compile(walk.o walk.c)
bench_compile(throw.o throw.c)
bench_compile(throw-c++.o throw.c -x c++)
configure_file(work/catch.ll ${programs} COPYONLY)
bench_compile_statepoints(catch.o catch.ll)
bench_compile_statepoints(roots.o roots.c)
bench_compile_statepoints(maps.o maps.c)
add_custom_command(OUTPUT ${programs}/maps-removed.o ${programs}/maps.section
  COMMAND ${BENCH_OBJCOPY} --dump-section .llvm_stackmaps=maps.section
          --remove-section .llvm_stackmaps maps.o maps-removed.o
  DEPENDS ${programs}/maps.o WORKING_DIRECTORY ${programs} VERBATIM)

set(products walk.o throw.o throw-c++.o catch.o roots.o maps-removed.o Chain.java)
list(TRANSFORM products PREPEND ${programs}/)
add_custom_target(bench-programs DEPENDS ${products})
