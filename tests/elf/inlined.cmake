# Two files that inline from one header, as inlined-VARIANT.{first,second}.o, and other shapes of
# debug information.

set(inlined_variant_list "")

# inlined_variant(NAME compiler flag...)
function(inlined_variant name)
  foreach(stem first second)
    elf_compile(inlined-${name}.${stem}.o inlined/${stem}.c ${ARGN} -O2 -fPIC
                DEPENDS inlined/shared.h)
  endforeach()
  set(inlined_variant_list "${inlined_variant_list}\"${name}\"," PARENT_SCOPE)
endfunction()

foreach(compiler gcc clang)
  foreach(version 4 5)
    inlined_variant(${compiler}-${version} ${${compiler}} -gdwarf-${version})
    inlined_variant(${compiler}-${version}-sections ${${compiler}} -gdwarf-${version}
                    -ffunction-sections)
  endforeach()
endforeach()
inlined_variant(compressed ${gcc} -g -gz)
inlined_variant(wide ${clang} -g -gdwarf64)

set(pair inlined-gcc-4.first.o inlined-clang-5.second.o)
elf_input(inlined.a COMMAND ${CMAKE_COMMAND} -E rm -f inlined.a
          COMMAND ${CMAKE_AR} rcs inlined.a ${pair} inlined-plain.o
          DEPENDS ${pair} inlined-plain.o)
elf_input(inlined-joined.o COMMAND ${CMAKE_LINKER} -r ${pair} -o inlined-joined.o DEPENDS ${pair})
elf_compile(inlined-split.o inlined/second.c ${gcc} -O2 -g -gsplit-dwarf DEPENDS inlined/shared.h)
elf_compile(inlined-plain.o inlined/second.c ${gcc} -O2 -fPIC DEPENDS inlined/shared.h)
