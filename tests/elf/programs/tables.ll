; What a front end on LLVM might write: a table of distances to functions, a group, a thread-local
; variable, a constructor and a tail call.

$triple = comdat any

declare i32 @printf(i8*, ...)

@format = private constant [13 x i8] c"%d %d %d %d\0A\00"
@counter = internal thread_local global i32 40
@llvm.global_ctors = appending global [1 x { i32, void ()*, i8* }]
    [{ i32, void ()*, i8* } { i32 65535, void ()* @start, i8* null }]

@distances = internal constant [2 x i32] [
  i32 trunc (i64 sub (i64 ptrtoint (i32 (i32)* @forward to i64),
                      i64 ptrtoint ([2 x i32]* @distances to i64)) to i32),
  i32 trunc (i64 sub (i64 ptrtoint (i32 (i32)* @halve to i64),
                      i64 ptrtoint ([2 x i32]* @distances to i64)) to i32)]

define internal void @start() {
  store i32 42, i32* @counter
  ret void
}

define internal i32 @halve(i32 %value) {
  %half = sdiv i32 %value, 2
  ret i32 %half
}

define linkonce_odr i32 @triple(i32 %value) noinline comdat {
  %product = mul i32 %value, 3
  ret i32 %product
}

define i32 @forward(i32 %value) noinline {
  %result = musttail call i32 @triple(i32 %value)
  ret i32 %result
}

define internal i32 @call_item(i64 %index, i32 %value) noinline {
  %item = getelementptr [2 x i32], [2 x i32]* @distances, i64 0, i64 %index
  %distance = load i32, i32* %item
  %address = getelementptr i8, i8* bitcast ([2 x i32]* @distances to i8*), i32 %distance
  %function = bitcast i8* %address to i32 (i32)*
  %result = call i32 %function(i32 %value)
  ret i32 %result
}

define i32 @main() {
  %first = call i32 @call_item(i64 0, i32 -8)
  %second = call i32 @call_item(i64 1, i32 -8)
  %third = call i32 @forward(i32 5)
  %fourth = load i32, i32* @counter
  call i32 (i8*, ...) @printf(i8* getelementptr ([13 x i8], [13 x i8]* @format, i64 0, i64 0),
                              i32 %first, i32 %second, i32 %third, i32 %fourth)
  ret i32 0
}
