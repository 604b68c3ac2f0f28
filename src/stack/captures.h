/* The handlers of the public functions that need their caller's registers. captures.S defines each
 * such function, and its arguments arrive in the frame. */
#ifndef ROOST_STACK_CAPTURES_H
#define ROOST_STACK_CAPTURES_H

#include "stack/transition.h"

#include <unwind.h>

call_result captured_call(captured_frame *frame);
call_result captured_call_runtime(captured_frame *frame);
call_result captured_call_native(captured_frame *frame);
call_result captured_stack_run(captured_frame *frame);
call_result captured_stack_suspend(captured_frame *frame);
call_result captured_cursor_from_here(captured_frame *frame);
call_result captured_update_stack(captured_frame *frame);
call_result captured_throw(captured_frame *frame);
call_result captured_resume(captured_frame *frame);
call_result captured_throw_fault(captured_frame *frame);
call_result captured_thread_poll(captured_frame *frame);
call_result captured_call_paused(captured_frame *frame);

/* Runs an action with a record from which the caller's stack can be walked. If the action
 * never returns, `undo` runs, unless it is NULL. */
void call_paused(roost_stack *stack, roost_action action, void *user, roost_action undo);

/* Withdraws a captured frame's record as a foreign exception passes it. */
_Unwind_Reason_Code transition_personality(int version, _Unwind_Action actions,
                                           _Unwind_Exception_Class kind,
                                           struct _Unwind_Exception *exception,
                                           struct _Unwind_Context *context);

#endif
