; A function that several objects define, and the records of intrinsics that are not statepoints.

$shared = comdat any

declare void @managed_print(i64)
declare void @llvm.experimental.stackmap(i64, i32, ...)
declare void @llvm.experimental.patchpoint.void(i64, i32, i8*, i32, ...)

define weak_odr i64 @shared(i64 addrspace(1)* %box, i64 %step) noinline comdat
    gc "statepoint-example" {
  %first = mul i64 %step, 3
  call void @managed_print(i64 %first)
  %value = load i64, i64 addrspace(1)* %box
  ret i64 %value
}

; The second record has the shape of a statepoint, but follows no call.
define weak void @plain_records(i64 %number, i64* %cell) {
  call void @managed_print(i64 1)
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 0, i64 %number, i64* %cell)
  store volatile i64 %number, i64* %cell
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 2, i32 0, i64 0, i64 0, i64 0,
                                                        i64 %number, i64* %cell)
  call void (i64, i32, i8*, i32, ...) @llvm.experimental.patchpoint.void(i64 3, i32 16, i8* null,
                                                                         i32 0, i64 %number)
  ret void
}
