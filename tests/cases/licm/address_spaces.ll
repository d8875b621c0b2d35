target triple = "nvptx64-nvidia-cuda"
define void @stage(ptr addrspace(1) %global, ptr addrspace(3) %tile, ptr addrspace(3) %other, ptr addrspace(5) %own,
                   ptr %generic, ptr addrspace(7) %cluster, i1 %more) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %loop ]
  load i32, ptr addrspace(1) %global ; hoisted: One is in global memory and the other in workgroup memory
  load i32, ptr addrspace(5) %own ; hoisted: private memory
  load i32, ptr addrspace(3) %other ; blocked: may be one buffer
  load i32, ptr addrspace(7) %cluster ; blocked: may be one buffer
  load i32, ptr %generic ; blocked: may be one buffer
  store i32 %i, ptr addrspace(3) %tile
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
