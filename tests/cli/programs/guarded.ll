; Three statepoints, of which one has a landing pad and a root, and one has no root.

declare void @work()
declare void @keep(i8 addrspace(1)*)
declare i32 @personality(...)

define void @guarded(i8 addrspace(1)* %object) gc "statepoint-example"
    personality i32 (...)* @personality {
  invoke void @work() to label %done unwind label %pad
done:
  ret void
pad:
  %token = landingpad token cleanup
  call void @keep(i8 addrspace(1)* %object)
  ret void
}

define void @rootless() gc "statepoint-example" {
  call void @work()
  ret void
}
