; The program's one handler. With statepoints a landing pad has the type token, and so gets no
; value: it asks the machine for the exception. LLVM 14 needs these typed pointers, and later
; versions still read them.

declare i8 addrspace(1)* @vm_take_exception()

; LLVM wants a personality, but Roost never calls it.
declare extern_weak i32 @no_personality(...)

define i8 addrspace(1)* @try_call(void (i8*, i8 addrspace(1)*)* %body, i8* %task,
                                  i8 addrspace(1)* %argument)
    uwtable gc "statepoint-example" personality i32 (...)* @no_personality {
  invoke void %body(i8* %task, i8 addrspace(1)* %argument) to label %returned unwind label %threw

returned:
  ret i8 addrspace(1)* null

threw:
  %pad = landingpad token catch i8* null
  %exception = call i8 addrspace(1)* @vm_take_exception()
  ret i8 addrspace(1)* %exception
}
