! One piece of memory under several names: equivalence, common, host association and reallocation.
program storage
  integer :: whole(4), second, i, total, c1, c2, hosted
  integer, allocatable :: grown(:), other(:)
  integer, allocatable, target :: held(:)
  integer, pointer :: window(:)
  equivalence (whole(2), second)
  common /block/ c1, c2
  namelist /group/ c1
  whole = 1; total = 0; c1 = 1; c2 = 2; hosted = 0
  grown = [1]; other = [5, 6]; held = [1, 2, 3]
  window => held(2:3)
  do i = 4, 1, -1
    total = total + second + c2 + hosted
    whole(i) = total
    call bump()
  end do
  do i = 1, 3
    total = total + grown(1) + held(2)
    grown = [i, grown]
    window(1) = window(1) + i
  end do
  do i = 1, 2
    total = total + other(1)
    other(i) = grown(1) + total
  end do
  do while (c1 < 9)
    c1 = c1 + c2
    write (*, nml=group)
  end do
  print *, total, whole, other
contains
  subroutine bump()
    hosted = hosted + 1
    c2 = c2 + 1
  end subroutine
end program
