; The kernels of the tests. Each has the closure { uint64_t* data; uint64_t number; }.

declare i64 @__pisycl_global_id(i32)
declare i64 @__pisycl_global_size(i32)
declare i64 @__pisycl_local_id(i32)
declare i64 @__pisycl_local_size(i32)
declare ptr @__pisycl_local_memory()
declare void @__pisycl_work_group_barrier()

; data[i] += i + number, where i is the work-item's linear id.
define void @add_ids(ptr byval({ptr, i64}) align 8 %closure) {
  %members = load {ptr, i64}, ptr %closure
  %data = extractvalue {ptr, i64} %members, 0
  %number = extractvalue {ptr, i64} %members, 1
  %x = call i64 @__pisycl_global_id(i32 0)
  %y = call i64 @__pisycl_global_id(i32 1)
  %z = call i64 @__pisycl_global_id(i32 2)
  %width = call i64 @__pisycl_global_size(i32 0)
  %height = call i64 @__pisycl_global_size(i32 1)
  %rows_before = mul i64 %z, %height
  %row = add i64 %rows_before, %y
  %items_before = mul i64 %row, %width
  %i = add i64 %items_before, %x
  %at = getelementptr i64, ptr %data, i64 %i
  %old = load i64, ptr %at
  %step = add i64 %i, %number
  %new = add i64 %old, %step
  store i64 %new, ptr %at
  ret void
}

; Reverses each work-group's part of data, through local memory.
define void @reverse(ptr byval({ptr, i64}) align 8 %closure) {
  %data = load ptr, ptr %closure
  %i = call i64 @__pisycl_global_id(i32 0)
  %self = call i64 @__pisycl_local_id(i32 0)
  %size = call i64 @__pisycl_local_size(i32 0)
  %local = call ptr @__pisycl_local_memory()
  %at = getelementptr i64, ptr %data, i64 %i
  %own = load i64, ptr %at
  %own_slot = getelementptr i64, ptr %local, i64 %self
  store i64 %own, ptr %own_slot
  call void @__pisycl_work_group_barrier()
  %last = sub i64 %size, 1
  %other = sub i64 %last, %self
  %other_slot = getelementptr i64, ptr %local, i64 %other
  %swapped = load i64, ptr %other_slot
  store i64 %swapped, ptr %at
  ret void
}

; Takes `number` steps that depend on each other, and then makes *data odd.
define void @delay(ptr byval({ptr, i64}) align 8 %closure) {
entry:
  %members = load {ptr, i64}, ptr %closure
  %data = extractvalue {ptr, i64} %members, 0
  %number = extractvalue {ptr, i64} %members, 1
  br label %loop
loop:
  %left = phi i64 [%number, %entry], [%fewer, %loop]
  %state = phi i64 [1, %entry], [%next, %loop]
  %square = mul i64 %state, %state
  %next = add i64 %square, %left
  %fewer = sub i64 %left, 1
  %more = icmp sgt i64 %fewer, 0
  br i1 %more, label %loop, label %done
done:
  %odd = or i64 %next, 1
  store i64 %odd, ptr %data
  ret void
}
