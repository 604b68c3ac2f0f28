; Statepoints with deoptimisation operands of every kind. The compiled code's results are negative,
; to tell them from a handler's.

declare i64 @interfere(i64)
declare i64 @llvm.experimental.deoptimize.i64(...)

; Its second call has the state. The others have enough to need several detours.
define i64 @speculate(i64 %number, i64 addrspace(1)* %box) noinline gc "statepoint-example" {
  %local = alloca i64
  store i64 55, i64* %local
  %triple = mul i64 %number, 3
  %negated = sub i64 0, %number
  %word = trunc i64 %negated to i32
  %byte = trunc i64 %negated to i8
  %real = sitofp i64 %number to double
  %half = insertelement <2 x i64> undef, i64 %number, i32 0
  %pair = insertelement <2 x i64> %half, i64 %triple, i32 1
  %first = call i64 @interfere(i64 0) "statepoint-id"="11" [ "deopt"(i64 %number) ]
  %second = call i64 @interfere(i64 1) "statepoint-id"="12" [
    "deopt"(i64 %triple, i32 %word, i8 %byte, double %real, <2 x i64> %pair, i64 -5,
            i64 81985529216486895, i64* %local, i64 addrspace(1)* %box) ]
  %third = call i64 @interfere(i64 2) "statepoint-id"="13" [ "deopt"(i64 %triple) ]
  %fourth = call i64 @interfere(i64 3)
  %held = load i64, i64 addrspace(1)* %box
  %sum = add i64 %held, %triple
  %result = sub i64 0, %sum
  ret i64 %result
}

; Gives up on numbers from 100.
define i64 @guard(i64 %number, i64 addrspace(1)* %box) noinline gc "statepoint-example" {
  %is.small = icmp ult i64 %number, 100
  br i1 %is.small, label %small, label %large
small:
  %negated = sub i64 0, %number
  ret i64 %negated
large:
  %twice = shl i64 %number, 1
  %result = call i64 (...) @llvm.experimental.deoptimize.i64(i64 %number) "statepoint-id"="21" [
    "deopt"(i64 %twice, i64 addrspace(1)* %box) ]
  ret i64 %result
}

; Adds the number and what the box holds to the callee's result, so both must outlast the call.
define i64 @call_with(i64 %number, i64 addrspace(1)* %box,
                      i64 (i64, i64 addrspace(1)*)* %callee) gc "statepoint-example" {
  %result = call i64 %callee(i64 %number, i64 addrspace(1)* %box)
  %held = load i64, i64 addrspace(1)* %box
  %sum = add i64 %result, %held
  %total = add i64 %sum, %number
  ret i64 %total
}
