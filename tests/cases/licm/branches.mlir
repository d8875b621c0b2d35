func.func @two_ways_in_get_a_preheader(%c: i1, %a: i32, %d: i32, %n: i32) -> i32 {
  cf.cond_br %c, ^loop(%a : i32), ^loop(%d : i32)
^loop(%i: i32):
  %first = arith.divsi %a, %d : i32 // hoisted: surely runs
  %go = arith.cmpi slt, %i, %n : i32
  cf.cond_br %go, ^body, ^done
^body:
  %later = arith.divsi %d, %a : i32 // blocked: may leave the loop first
  %sum = arith.addi %a, %d : i32 // hoisted
  %next = arith.addi %i, %sum : i32
  cf.br ^loop(%next : i32)
^done:
  return %i : i32
}
func.func @an_irreducible_cycle_is_left_alone(%c: i1, %a: i32) {
  cf.cond_br %c, ^left, ^right
^left:
  %x = arith.addi %a, %a : i32
  cf.br ^right
^right:
  cf.br ^left
}
