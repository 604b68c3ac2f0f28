; What C cannot say: vectors of references and of derived pointers, a reference in an alloca, and
; operands for deoptimisation. The program prints 1 2 3 4 20 10 5 6 7.

declare i64 addrspace(1)* @managed_allocate(i64, i64)
declare void @managed_print(i64)
declare token @llvm.experimental.gc.statepoint.p0f_isVoidi64f(i64, i32, void (i64)*, i32, i32, ...)

; An object that holds the value, then ten times the value.
define i64 addrspace(1)* @vector_box(i64 %value) noinline gc "statepoint-example" {
  %box = call i64 addrspace(1)* @managed_allocate(i64 0, i64 2)
  store i64 %value, i64 addrspace(1)* %box
  %second = getelementptr i64, i64 addrspace(1)* %box, i64 1
  %tenfold = mul i64 %value, 10
  store i64 %tenfold, i64 addrspace(1)* %second
  ret i64 addrspace(1)* %box
}

define void @vector_print(<2 x i64 addrspace(1)*> %pair, i32 %lane) noinline
    gc "statepoint-example" {
  %box = extractelement <2 x i64 addrspace(1)*> %pair, i32 %lane
  %value = load i64, i64 addrspace(1)* %box
  call void @managed_print(i64 %value)
  ret void
}

define void @vector_use(<2 x i64 addrspace(1)*> %pair, <2 x i64> %steps) noinline
    gc "statepoint-example" {
  %derived = getelementptr i64, <2 x i64 addrspace(1)*> %pair, <2 x i64> %steps
  call void @vector_print(<2 x i64 addrspace(1)*> %pair, i32 0)
  call void @vector_print(<2 x i64 addrspace(1)*> %pair, i32 1)
  call void @managed_print(i64 3) ["deopt"(i32 1, i64 81985529216486895, <2 x i64> %steps)]
  call void @managed_print(i64 4)
  %high = extractelement <2 x i64 addrspace(1)*> %derived, i32 1
  %high.value = load i64, i64 addrspace(1)* %high
  call void @managed_print(i64 %high.value)
  %low = extractelement <2 x i64 addrspace(1)*> %derived, i32 0
  %low.value = load i64, i64 addrspace(1)* %low
  call void @managed_print(i64 %low.value)
  ret void
}

; Its statepoint is written out, with an id of its own.
define i64 @vector_in_alloca(i64 addrspace(1)* %box) noinline gc "statepoint-example" {
  %slot = alloca i64 addrspace(1)*
  store i64 addrspace(1)* %box, i64 addrspace(1)** %slot
  %token = call token (i64, i32, void (i64)*, i32, i32, ...)
      @llvm.experimental.gc.statepoint.p0f_isVoidi64f(i64 7, i32 0,
          void (i64)* elementtype(void (i64)) @managed_print, i32 1, i32 0, i64 5, i32 0, i32 0)
      ["gc-live"(i64 addrspace(1)** %slot)]
  %moved = load i64 addrspace(1)*, i64 addrspace(1)** %slot
  %value = load i64, i64 addrspace(1)* %moved
  ret i64 %value
}

define void @vectors() gc "statepoint-example" {
  %one = call i64 addrspace(1)* @vector_box(i64 1)
  %two = call i64 addrspace(1)* @vector_box(i64 2)
  %half = insertelement <2 x i64 addrspace(1)*> zeroinitializer, i64 addrspace(1)* %one, i32 0
  %pair = insertelement <2 x i64 addrspace(1)*> %half, i64 addrspace(1)* %two, i32 1
  call void @vector_use(<2 x i64 addrspace(1)*> %pair, <2 x i64> <i64 1, i64 1>)
  %six = call i64 addrspace(1)* @vector_box(i64 6)
  %value = call i64 @vector_in_alloca(i64 addrspace(1)* %six)
  call void @managed_print(i64 %value)
  call void @managed_print(i64 7)
  ret void
}
