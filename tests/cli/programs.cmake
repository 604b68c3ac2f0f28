# The programs that the tests give to the command. They are inputs, so no sanitizer touches them.

find_library(LUA_ARCHIVE liblua5.4.a REQUIRED)
find_library(SQLITE_ARCHIVE libsqlite3.a REQUIRED)
find_library(ZLIB_ARCHIVE libz.a REQUIRED)
find_path(DUKTAPE_SOURCE duktape.c PATHS /usr/share/duktape NO_CMAKE_FIND_ROOT_PATH REQUIRED)
find_program(CLANG clang REQUIRED)
set(ROOST_DUKTAPE_OBJECTS "" CACHE PATH "Another build's tests/cli/duktape, to save compiling it")

set(here ${CMAKE_CURRENT_BINARY_DIR})
set(programs ${CMAKE_CURRENT_SOURCE_DIR}/programs)
set(plain -fno-sanitize=all)
add_custom_target(cli-programs)

# cli_object(NAME SOURCE) makes NAME.o.
function(cli_object name source)
  add_library(cli-${name}-object OBJECT ${source})
  set_target_properties(cli-${name}-object PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(cli-${name}-object PRIVATE -O2 -fPIE ${plain})
  add_custom_target(cli-${name}-copy COMMAND ${CMAKE_COMMAND} -E copy_if_different
                    $<TARGET_OBJECTS:cli-${name}-object> ${here}/${name}.o)
  add_dependencies(cli-${name}-copy cli-${name}-object)
  add_dependencies(cli-programs cli-${name}-copy)
endfunction()

# cli_link(NAME OBJECT [library...]) links OBJECT.o normally into the program NAME.
function(cli_link name object)
  add_executable(cli-${name}-linked $<TARGET_OBJECTS:cli-${object}-object>)
  set_target_properties(cli-${name}-linked PROPERTIES OUTPUT_NAME ${name} LINKER_LANGUAGE C)
  target_link_options(cli-${name}-linked PRIVATE ${plain})
  target_link_libraries(cli-${name}-linked PRIVATE ${ARGN} m)
  add_dependencies(cli-programs cli-${name}-linked)
endfunction()

foreach(name allocator duktape exit_order greeter greeting interrupted process sqlite support
             uses_command_libraries versioned zlib)
  cli_object(${name} ${programs}/${name}.c)
endforeach()
cli_object(lua ${PROJECT_SOURCE_DIR}/examples/lua/main.c)
target_compile_options(cli-allocator-object PRIVATE -fno-builtin)
target_include_directories(cli-duktape-object SYSTEM PRIVATE ${DUKTAPE_SOURCE})

foreach(name allocator exit_order process support)
  cli_link(${name} ${name})
endforeach()
cli_link(lua lua ${LUA_ARCHIVE} ${CMAKE_DL_LIBS})
cli_link(sqlite sqlite ${SQLITE_ARCHIVE} ${CMAKE_DL_LIBS} Threads::Threads)
cli_link(zlib zlib ${ZLIB_ARCHIVE})

# Two versions of a shared library, as libraries/libgreeting.so.N, with no libgreeting.so.
foreach(version 9 10)
  add_library(cli-greeting-${version} MODULE ${programs}/greeting.c)
  target_compile_definitions(cli-greeting-${version} PRIVATE GREETING="version ${version}")
  target_compile_options(cli-greeting-${version} PRIVATE ${plain})
  target_link_options(cli-greeting-${version} PRIVATE ${plain})
  set_target_properties(cli-greeting-${version} PROPERTIES OUTPUT_NAME greeting
                        SUFFIX .so.${version} LIBRARY_OUTPUT_DIRECTORY ${here}/libraries)
  add_dependencies(cli-programs cli-greeting-${version})
endforeach()

# Inputs that the command must refuse.
if(ROOST_ARCH STREQUAL x64)
  set(foreign aarch64-linux-gnu)
else()
  set(foreign x86_64-linux-gnu)
endif()
add_custom_command(OUTPUT foreign.o bitcode.o
  COMMAND ${CLANG} --target=${foreign} -c ${programs}/greeting.c -o foreign.o
  COMMAND ${CLANG} -emit-llvm -c ${programs}/greeting.c -o bitcode.o
  DEPENDS ${programs}/greeting.c VERBATIM)
add_custom_target(cli-refused DEPENDS foreign.o bitcode.o)
add_dependencies(cli-programs cli-refused)

# An object with statepoints, and what llvm-readobj says of them.
find_program(OPT opt REQUIRED)
find_program(LLC llc REQUIRED)
find_program(LLVM_READOBJ llvm-readobj REQUIRED)
add_custom_command(OUTPUT guarded.o
  COMMAND ${OPT} -passes=rewrite-statepoints-for-gc ${programs}/guarded.ll -o guarded.bc
  COMMAND ${LLC} -mtriple=${CMAKE_LIBRARY_ARCHITECTURE} -relocation-model=pic -filetype=obj
          guarded.bc -o guarded.o
  COMMAND ${LLVM_READOBJ} --stackmap guarded.o > guarded.maps
  DEPENDS ${programs}/guarded.ll VERBATIM)
add_custom_target(cli-statepoints DEPENDS guarded.o)
add_dependencies(cli-programs cli-statepoints)

# Duktape, as duktape/COMPILER-LEVEL[-sections].o, each linked normally into duktape-VARIANT.
# Only some have debug information, which takes time to write.
if(CMAKE_CROSSCOMPILING)
  set(gcc ${CMAKE_C_COMPILER})
  set(clang ${CLANG} --target=${CMAKE_LIBRARY_ARCHITECTURE})
  set(duktape_variants gcc-O2-sections clang-O0)
  set(duktape_debug_variants gcc-O2-sections)
else()
  find_program(GCC gcc REQUIRED)
  set(gcc ${GCC})
  set(clang ${CLANG})
  set(duktape_variants gcc-O2 gcc-O2-sections clang-O2 clang-O2-sections
                       gcc-O0 gcc-O0-sections clang-O0 clang-O0-sections)
  set(duktape_debug_variants gcc-O2 clang-O2-sections)
endif()

if(ROOST_DUKTAPE_OBJECTS)
  set(duktape_objects ${ROOST_DUKTAPE_OBJECTS})
else()
  set(duktape_objects ${here}/duktape)
  file(MAKE_DIRECTORY ${duktape_objects})
endif()

foreach(variant ${duktape_variants})
  set(object ${duktape_objects}/${variant}.o)
  cli_link(duktape-${variant} duktape)
  target_sources(cli-duktape-${variant}-linked PRIVATE ${object})
  if(NOT ROOST_DUKTAPE_OBJECTS)
    string(REGEX MATCH "^([a-z]+)(-O.)(-sections)?$" matched ${variant})
    string(REPLACE -sections -ffunction-sections sections "${CMAKE_MATCH_3}")
    set(debug "")
    if(variant IN_LIST duktape_debug_variants)
      set(debug -g)
    endif()
    add_custom_command(OUTPUT ${object}
      COMMAND ${${CMAKE_MATCH_1}} ${CMAKE_MATCH_2} ${sections} ${debug} -fPIE -w
              -c ${DUKTAPE_SOURCE}/duktape.c -o ${object}
      DEPENDS ${DUKTAPE_SOURCE}/duktape.c VERBATIM)
  endif()
endforeach()
