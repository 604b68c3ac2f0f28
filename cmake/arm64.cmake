# A toolchain file that builds for AArch64 with Debian's cross compiler and runs the results under
# qemu-user. ROOST_SYSROOT is what scripts/make-sysroot made: it has the libraries other than libc
# to build against, and all of them to run with.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(triple aarch64-linux-gnu)

get_filename_component(default_sysroot ${CMAKE_CURRENT_LIST_DIR}/../build/sysroot-arm64 ABSOLUTE)
set(ROOST_SYSROOT ${default_sysroot} CACHE PATH "The arm64 packages, from scripts/make-sysroot")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ROOST_SYSROOT)
if(NOT EXISTS ${ROOST_SYSROOT}/.packages)
  message(FATAL_ERROR "There is no sysroot yet. Run: scripts/make-sysroot ${ROOST_SYSROOT}")
endif()

set(CMAKE_C_COMPILER ${triple}-gcc)
set(CMAKE_CXX_COMPILER ${triple}-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L ${ROOST_SYSROOT})

set(headers ${ROOST_SYSROOT}/usr/include/${triple} ${ROOST_SYSROOT}/usr/include)
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES ${headers})
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${headers})

set(libraries ${ROOST_SYSROOT}/usr/lib/${triple})
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT
      "-L${libraries} -Wl,-rpath-link,${libraries}:${ROOST_SYSROOT}/lib/${triple}")
endforeach()

set(CMAKE_LIBRARY_ARCHITECTURE ${triple})
set(CMAKE_FIND_ROOT_PATH ${ROOST_SYSROOT})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(ENV{PKG_CONFIG_LIBDIR} ${libraries}/pkgconfig)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${ROOST_SYSROOT})
