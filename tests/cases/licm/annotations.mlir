// A loop annotation can switch LICM off for its own loop.
#off = #llvm.loop_annotation<licm = <disable = true>>
#no_versions = #llvm.loop_annotation<licm = <versioningDisable = true>>
#no_unrolling = #llvm.loop_annotation<unroll = <disable = true>>
func.func @structured(%n: index, %x: i32) {
  scf.for %i = %n to %n step %n {
    arith.addi %x, %x : i32 // blocked: switches LICM off
  } {loop_annotation = #off}
  scf.for %i = %n to %n step %n {
    arith.addi %x, %x : i32 // hoisted
  } {loop_annotation = #no_versions}
  scf.for %i = %n to %n step %n {
    arith.addi %x, %x : i32 // hoisted
  } {loop_annotation = #no_unrolling}
  scf.for %i = %n to %n step %n {
    scf.for %j = %i to %n step %n {
      arith.addi %x, %x : i32 // hoisted blocked: Leaves the %j loop. ... switches LICM off
    }
  } {llvm.loop_annotation = #off}
  return
}
func.func @on_the_latch(%x: i32, %c: i1) {
  cf.br ^first
^first:
  arith.addi %x, %x : i32 // blocked: the cf.cond_br ... switches LICM off
  cf.cond_br %c, ^first, ^second {loop_annotation = #off}
^second:
  arith.addi %x, %x : i32 // blocked: the llvm.br ... switches LICM off
  llvm.br ^second {loop_annotation = #off}
}
