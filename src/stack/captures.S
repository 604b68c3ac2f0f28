/* The functions that capture their caller's registers. captures.h declares their handlers. */
#include "assembly.inc"

.irp name, call, call_runtime, call_native, stack_run, stack_suspend, cursor_from_here, update_stack
capture roost_\name, captured_\name
.endr

.irp name, throw, resume, throw_fault, thread_poll
capture roost_\name, captured_\name
.endr

    .hidden call_paused
capture call_paused, captured_call_paused
