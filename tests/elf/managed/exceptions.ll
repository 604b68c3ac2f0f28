; Landing pads: a cleanup that throws again, typed catches that decline and accept, and a catch of
; everything. An exception is an object that holds a number, and a type is a variable that holds
; the number that it catches. Collections happen in the search, in the pads and on the way down.

@managed_stack = external global i8*
@type_one = constant i64 1
@type_two = internal constant i64 2

declare i64 addrspace(1)* @managed_allocate(i64, i64)
declare void @managed_print(i64)
declare i32 @roost_throw(i8*, i64 addrspace(1)*)
declare i64 addrspace(1)* @roost_take_exception(i8*, i64*) "gc-leaf-function"
declare i32 @llvm.eh.typeid.for(i8*)

define i32 @exception_personality(...) {
  unreachable
}

define i64 addrspace(1)* @exception_box(i64 %value) noinline gc "statepoint-example" {
  %box = call i64 addrspace(1)* @managed_allocate(i64 0, i64 1)
  store i64 %value, i64 addrspace(1)* %box
  ret i64 addrspace(1)* %box
}

define void @exception_print(i64 addrspace(1)* %box) noinline gc "statepoint-example" {
  %value = load i64, i64 addrspace(1)* %box
  call void @managed_print(i64 %value)
  ret void
}

; Throws the number from some frames down, unless it is zero.
define void @exception_raise(i64 %number, i64 %depth) noinline gc "statepoint-example" {
  %box = call i64 addrspace(1)* @exception_box(i64 %number)
  %is.last = icmp eq i64 %depth, 0
  br i1 %is.last, label %last, label %deeper
deeper:
  %less = sub i64 %depth, 1
  call void @exception_raise(i64 %number, i64 %less)
  call void @exception_print(i64 addrspace(1)* %box)
  ret void
last:
  %is.zero = icmp eq i64 %number, 0
  br i1 %is.zero, label %done, label %throw
throw:
  %stack = load i8*, i8** @managed_stack
  %status = call i32 @roost_throw(i8* %stack, i64 addrspace(1)* %box)
  unreachable
done:
  ret void
}

; Prints 100 if an exception passes.
define void @exception_clean(i64 %number) noinline gc "statepoint-example"
    personality i32 (...)* @exception_personality {
  %kept = call i64 addrspace(1)* @exception_box(i64 100)
  invoke void @exception_raise(i64 %number, i64 2) to label %done unwind label %pad
done:
  ret void
pad:
  %token = landingpad token cleanup
  %stack = load i8*, i8** @managed_stack
  %exception = call i64 addrspace(1)* @roost_take_exception(i8* %stack, i64* null)
  call void @exception_print(i64 addrspace(1)* %kept)
  %status = call i32 @roost_throw(i8* %stack, i64 addrspace(1)* %exception)
  unreachable
}

; Prints 200, then for an exception of either type 1 or 2 by its selector, and the exception.
define void @exception_select(i64 %number) noinline gc "statepoint-example"
    personality i32 (...)* @exception_personality {
  %second = alloca i64
  %kept = call i64 addrspace(1)* @exception_box(i64 200)
  invoke void @exception_clean(i64 %number) to label %done unwind label %pad
done:
  call void @exception_print(i64 addrspace(1)* %kept)
  ret void
pad:
  %token = landingpad token catch i8* bitcast (i64* @type_one to i8*)
                            catch i8* bitcast (i64* @type_two to i8*)
  %stack = load i8*, i8** @managed_stack
  %exception = call i64 addrspace(1)* @roost_take_exception(i8* %stack, i64* %second)
  call void @exception_print(i64 addrspace(1)* %kept)
  %selector = load i64, i64* %second
  %narrow = trunc i64 %selector to i32
  %one = call i32 @llvm.eh.typeid.for(i8* bitcast (i64* @type_one to i8*))
  %two = call i32 @llvm.eh.typeid.for(i8* bitcast (i64* @type_two to i8*))
  %is.one = icmp eq i32 %narrow, %one
  %is.two = icmp eq i32 %narrow, %two
  %other = select i1 %is.two, i64 2, i64 -1
  %which = select i1 %is.one, i64 1, i64 %other
  call void @managed_print(i64 %which)
  call void @exception_print(i64 addrspace(1)* %exception)
  ret void
}

; Prints 300 and the exception for any that the types decline.
define void @exception_catch_all(i64 %number) noinline gc "statepoint-example"
    personality i32 (...)* @exception_personality {
  %kept = call i64 addrspace(1)* @exception_box(i64 300)
  invoke void @exception_select(i64 %number) to label %done unwind label %pad
done:
  ret void
pad:
  %token = landingpad token catch i8* null
  %stack = load i8*, i8** @managed_stack
  %exception = call i64 addrspace(1)* @roost_take_exception(i8* %stack, i64* null)
  call void @exception_print(i64 addrspace(1)* %kept)
  call void @exception_print(i64 addrspace(1)* %exception)
  ret void
}

define void @exceptions() gc "statepoint-example" {
  %kept = call i64 addrspace(1)* @exception_box(i64 400)
  call void @exception_catch_all(i64 0)
  call void @exception_catch_all(i64 1)
  call void @exception_catch_all(i64 2)
  call void @exception_catch_all(i64 3)
  call void @exception_print(i64 addrspace(1)* %kept)
  ret void
}
