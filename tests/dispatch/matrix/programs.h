/* The machine code of a scene. */
#ifndef ROOST_TESTS_DISPATCH_MATRIX_PROGRAMS_H
#define ROOST_TESTS_DISPATCH_MATRIX_PROGRAMS_H

#include "dispatch/matrix/scene.h"

/* How much of the stack a body's arguments take. */
uint32_t stack_bytes(void);

/* Whether the caller keeps a reference in this one of the convention's preserved registers. */
bool preserves_reference(size_t index);

/* Installs the bodies and the fallback in the root domain. `epilogue` may be zero. */
void install_bodies(scene *self, uintptr_t epilogue);

/* Installs the caller in the scene's domain. It is a C function whose argument is a record. */
void install_caller(scene *self);

/* Gives a caller like it that needs no stub: it calls the first body directly, WITH_RECEIVER. */
uintptr_t install_direct_caller(const scene *self);

#endif
