; The body may run zero times. Each instruction leaves, unless an operand varies.
define void @f(i32 %k, float %x, ptr %p, <2 x i32> %v, { i32 } %s, i1 %c) {
entry:
  br label %test
test:
  %K = phi i32 [ %k, %entry ], [ 0, %body ]
  %X = phi float [ %x, %entry ], [ 0.0, %body ]
  %P = phi ptr [ %p, %entry ], [ null, %body ]
  %V = phi <2 x i32> [ %v, %entry ], [ zeroinitializer, %body ]
  %S = phi { i32 } [ %s, %entry ], [ zeroinitializer, %body ]
  br i1 %c, label %body, label %exit
body:
  %add = add nsw i32 %k, %k ; hoisted: cannot trap
  %add.varying = add nsw i32 %K, %k
  %sub = sub nuw i32 %k, %k ; hoisted: cannot trap
  %sub.varying = sub nuw i32 %K, %k
  %mul = mul i32 %k, %k ; hoisted: cannot trap
  %mul.varying = mul i32 %K, %k
  %shl = shl i32 %k, %k ; hoisted: cannot trap
  %shl.varying = shl i32 %K, %k
  %lshr = lshr exact i32 %k, %k ; hoisted: cannot trap
  %lshr.varying = lshr exact i32 %K, %k
  %ashr = ashr i32 %k, %k ; hoisted: cannot trap
  %ashr.varying = ashr i32 %K, %k
  %and = and i32 %k, %k ; hoisted: cannot trap
  %and.varying = and i32 %K, %k
  %or = or disjoint i32 %k, %k ; hoisted: cannot trap
  %or.varying = or disjoint i32 %K, %k
  %xor = xor i32 %k, %k ; hoisted: cannot trap
  %xor.varying = xor i32 %K, %k
  %sdiv = sdiv i32 %k, 3 ; hoisted: cannot trap
  %sdiv.varying = sdiv i32 %K, 3
  %udiv = udiv i32 %k, 3 ; hoisted: cannot trap
  %udiv.varying = udiv i32 %K, 3
  %srem = srem i32 %k, 3 ; hoisted: cannot trap
  %srem.varying = srem i32 %K, 3
  %urem = urem i32 %k, 3 ; hoisted: cannot trap
  %urem.varying = urem i32 %K, 3
  %fadd = fadd fast float %x, %x ; hoisted: cannot trap
  %fadd.varying = fadd fast float %X, %x
  %fsub = fsub float %x, %x ; hoisted: cannot trap
  %fsub.varying = fsub float %X, %x
  %fmul = fmul float %x, %x ; hoisted: cannot trap
  %fmul.varying = fmul float %X, %x
  %fdiv = fdiv float %x, %x ; hoisted: cannot trap
  %fdiv.varying = fdiv float %X, %x
  %frem = frem float %x, %x ; hoisted: cannot trap
  %frem.varying = frem float %X, %x
  %fneg = fneg float %x ; hoisted: cannot trap
  %fneg.varying = fneg float %X
  %fcmp = fcmp olt float %x, %x ; hoisted: cannot trap
  %fcmp.varying = fcmp olt float %X, %x
  %icmp = icmp slt i32 %k, %k ; hoisted: cannot trap
  %icmp.varying = icmp slt i32 %K, %k
  %select = select i1 %c, i32 %k, i32 0 ; hoisted: cannot trap
  %select.varying = select i1 %c, i32 %K, i32 0
  %freeze = freeze i32 %k ; hoisted: cannot trap
  %freeze.varying = freeze i32 %K
  %trunc = trunc i32 %k to i8 ; hoisted: cannot trap
  %trunc.varying = trunc i32 %K to i8
  %zext = zext nneg i32 %k to i64 ; hoisted: cannot trap
  %zext.varying = zext nneg i32 %K to i64
  %sext = sext i32 %k to i64 ; hoisted: cannot trap
  %sext.varying = sext i32 %K to i64
  %fptrunc = fptrunc float %x to half ; hoisted: cannot trap
  %fptrunc.varying = fptrunc float %X to half
  %fpext = fpext float %x to double ; hoisted: cannot trap
  %fpext.varying = fpext float %X to double
  %fptosi = fptosi float %x to i32 ; hoisted: cannot trap
  %fptosi.varying = fptosi float %X to i32
  %fptoui = fptoui float %x to i32 ; hoisted: cannot trap
  %fptoui.varying = fptoui float %X to i32
  %sitofp = sitofp i32 %k to float ; hoisted: cannot trap
  %sitofp.varying = sitofp i32 %K to float
  %uitofp = uitofp i32 %k to float ; hoisted: cannot trap
  %uitofp.varying = uitofp i32 %K to float
  %bitcast = bitcast float %x to i32 ; hoisted: cannot trap
  %bitcast.varying = bitcast float %X to i32
  %ptrtoint = ptrtoint ptr %p to i64 ; hoisted: cannot trap
  %ptrtoint.varying = ptrtoint ptr %P to i64
  %ptrtoaddr = ptrtoaddr ptr %p to i64 ; hoisted: cannot trap
  %ptrtoaddr.varying = ptrtoaddr ptr %P to i64
  %inttoptr = inttoptr i32 %k to ptr ; hoisted: cannot trap
  %inttoptr.varying = inttoptr i32 %K to ptr
  %addrspacecast = addrspacecast ptr %p to ptr addrspace(1) ; hoisted: cannot trap
  %addrspacecast.varying = addrspacecast ptr %P to ptr addrspace(1)
  %getelementptr = getelementptr inbounds i32, ptr %p, i32 %k ; hoisted: cannot trap
  %getelementptr.varying = getelementptr inbounds i32, ptr %p, i32 %K
  %extractelement = extractelement <2 x i32> %v, i32 %k ; hoisted: cannot trap
  %extractelement.varying = extractelement <2 x i32> %v, i32 %K
  %insertelement = insertelement <2 x i32> %v, i32 0, i32 %k ; hoisted: cannot trap
  %insertelement.varying = insertelement <2 x i32> %v, i32 0, i32 %K
  %shufflevector = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> zeroinitializer ; hoisted: cannot trap
  %shufflevector.varying = shufflevector <2 x i32> %V, <2 x i32> %v, <2 x i32> zeroinitializer
  %extractvalue = extractvalue { i32 } %s, 0 ; hoisted: cannot trap
  %extractvalue.varying = extractvalue { i32 } %S, 0
  %insertvalue = insertvalue { i32 } %s, i32 %k, 0 ; hoisted: cannot trap
  %insertvalue.varying = insertvalue { i32 } %s, i32 %K, 0
  br label %test
exit:
  ret void
}
