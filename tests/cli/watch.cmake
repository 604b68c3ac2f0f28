# The builds of the program that is watched, as watched/VARIANT/SOURCE-VERSION.o.

set(watch_flags -O2 -fPIC -ffunction-sections -fdata-sections)
set(watch_gcc ${gcc} -g -fno-ipa-ra ${watch_flags})
set(watch_clang ${clang} -g ${watch_flags})
set(watch_bare ${clang} ${watch_flags})
set(watch_plain ${gcc} -O2 -fPIC)

add_custom_target(cli-watched)
foreach(build gcc/main-1 gcc/main-2 gcc/part-1 gcc/part-2 gcc/part-3 gcc/part-4 gcc/part-5
              clang/main-1 clang/part-1 clang/part-2 clang/part-5 bare/part-1 plain/part-2)
  string(REGEX MATCH "^(.+)/(.+)-(.+)$" matched ${build})
  set(source ${programs}/watched/${CMAKE_MATCH_2}.c)
  file(MAKE_DIRECTORY ${here}/watched/${CMAKE_MATCH_1})
  add_custom_command(OUTPUT watched/${build}.o
    COMMAND ${watch_${CMAKE_MATCH_1}} -DVERSION=${CMAKE_MATCH_3} -c ${source} -o watched/${build}.o
    DEPENDS ${source} ${programs}/watched/shared.h VERBATIM)
  target_sources(cli-watched PRIVATE watched/${build}.o)
endforeach()

roost_test(cli-watch SOURCES watch.c harness/session.c LINK cli-harness)
add_dependencies(test-cli-watch roost-command cli-watched)
set_tests_properties(cli-watch PROPERTIES ENVIRONMENT TSAN_OPTIONS=atexit_sleep_ms=0)
