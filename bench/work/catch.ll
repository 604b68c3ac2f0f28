; Roost's twin of peers/libgcc.cpp: returns what the chain throws, or -1 if it does not.

declare i64 @link_0(i8*, i64)
declare i64 @roost_take_exception(i8*, i64*)
declare extern_weak i32 @no_personality(...)

define i64 @catch_chain(i8* %stack, i64 %value)
    uwtable gc "statepoint-example" personality i32 (...)* @no_personality {
  invoke i64 @link_0(i8* %stack, i64 %value) to label %returned unwind label %threw

returned:
  ret i64 -1

threw:
  %pad = landingpad token catch i8* null
  %thrown = call i64 @roost_take_exception(i8* %stack, i64* null)
  ret i64 %thrown
}
