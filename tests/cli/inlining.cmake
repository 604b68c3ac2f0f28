# The tests of inliners and symbolize. Each small input is inlined-NAME.o, and a normal link of it
# is inlined-NAME.so.

add_custom_target(cli-inlined)

# cli_inlined(NAME SOURCE compiler flag...)
function(cli_inlined name source)
  add_custom_command(OUTPUT inlined-${name}.o inlined-${name}.so
    COMMAND ${ARGN} ${source} -o inlined-${name}.o
    COMMAND ${gcc} -shared -nostdlib inlined-${name}.o -o inlined-${name}.so
    DEPENDS ${source} ${c_sources}/shared.h VERBATIM)
  target_sources(cli-inlined PRIVATE inlined-${name}.o)
endfunction()

set(c_sources ${PROJECT_SOURCE_DIR}/tests/elf/inlined)
set(optimised -O2 -fPIC -c)
cli_inlined(first ${c_sources}/first.c ${gcc} ${optimised} -gdwarf-4
            -fdebug-prefix-map=${c_sources}=relative)
cli_inlined(second ${c_sources}/second.c ${clang} ${optimised} -gdwarf-4 -ffunction-sections)
cli_inlined(plain ${c_sources}/second.c ${gcc} ${optimised})
cli_inlined(split ${c_sources}/second.c ${gcc} ${optimised} -g -gsplit-dwarf)
cli_inlined(gxx ${programs}/inlined.cpp ${gcc} ${optimised} -g)
cli_inlined(clangxx ${programs}/inlined.cpp ${clang} ${optimised} -g)
if(NOT CMAKE_CROSSCOMPILING)
  find_program(RUSTC rustc REQUIRED)
  cli_inlined(rust ${programs}/inlined.rs ${RUSTC} --crate-type=lib --crate-name=inlined --emit=obj
              -O -g)
endif()
add_custom_command(OUTPUT inlined.a inlined-twice.a
  COMMAND ${CMAKE_COMMAND} -E rm -f inlined.a inlined-twice.a
  COMMAND ${CMAKE_AR} qc inlined.a inlined-first.o inlined-second.o
  COMMAND ${CMAKE_AR} qc inlined-twice.a inlined-first.o inlined-first.o
  DEPENDS inlined-first.o inlined-second.o VERBATIM)
target_sources(cli-inlined PRIVATE inlined.a)

roost_test(cli-inlining SOURCES inlining.c harness/oracle.c LINK cli-harness)
target_compile_definitions(test-cli-inlining PRIVATE
                           "HAS_RUST=$<NOT:$<BOOL:${CMAKE_CROSSCOMPILING}>>")
add_dependencies(test-cli-inlining roost-command cli-inlined)

list(TRANSFORM duktape_debug_variants REPLACE ".+" "\"\\0\"," OUTPUT_VARIABLE debug_variants)
list(JOIN debug_variants "" debug_variants)
roost_test(cli-duktape-inlining SOURCES duktape_inlining.c harness/oracle.c
           LINK cli-harness roost-elf)
target_compile_definitions(test-cli-duktape-inlining PRIVATE
                           "DUKTAPE_DEBUG_VARIANTS=${debug_variants}")
add_dependencies(test-cli-duktape-inlining roost-command)
foreach(variant ${duktape_debug_variants})
  add_dependencies(test-cli-duktape-inlining cli-duktape-${variant}-linked)
endforeach()
