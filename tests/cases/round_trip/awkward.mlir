#semi = affine_map<(d0)[s0] -> (d0 mod s0)>
module @named attributes {other.note = "a } \" loc(%v1) \0A"} {
  func.func @names(%0: i32, %x_1: i32, %m: memref<?xf32>) -> i32 {
    %7, %carry = arith.addui_extended %0, %x_1 : i32, i1
    %parts:4 = memref.extract_strided_metadata %m : memref<?xf32> -> memref<f32>, index, index, index
    %semi = affine.apply #semi(%parts#1)[%parts#2]
    %complex = arith.constant dense<(1.0, 2.0)> : tensor<2xcomplex<f32>>
    %blob = arith.constant dense_resource<blob> : tensor<1xi32>
    %odd = "other.op"(%7) <{text = "%v0"}> ({
    ^entry(%a: !other.type<"(", [1]>):
      "other.use"(%late) {"quoted key" = #other.attr<a -> b>} : (i32) -> ()
      %late = "other.def"() : () -> i32
    }, {}) : (i32) -> ((i32) -> i32)
    cf.br ^last
  ^middle:
    return %late_value : i32
  ^last:
    %late_value = arith.constant 1 : i32
    cf.br ^middle
  }
}
{-#
  dialect_resources: { builtin: { blob: "0x0400000001000000" } }
#-}
