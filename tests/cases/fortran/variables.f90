! Each loop reads one variable that Fortran's rules protect, or one that they do not.
module state
  integer :: plain = 2, printed = 5
  integer, target :: aimed = 3, pool(4) = 1
  integer, volatile :: port = 4
contains
  subroutine dummies(out, factor)
    integer :: out(4), factor, i
    do i = 1, 4
      out(i) = out(i) * factor
    end do
  end subroutine
  subroutine targets(out, shared)
    integer, target :: out(:), shared
    integer :: i
    do i = 1, 4
      out(i) = out(i) + shared
    end do
  end subroutine
  subroutine pointers(p)
    integer, pointer :: p
    integer :: i
    do i = 1, 4
      p = plain + aimed + port + i
    end do
  end subroutine
end module
program variables
  use state
  integer, pointer :: p
  character(len=4) :: line
  integer :: i, total
  p => aimed
  call dummies(pool, plain)
  call targets(pool, pool(2))
  call pointers(p)
  do i = 1, 3
    print *, 'times', i * printed
  end do
  total = 0
  line = '0'
  do i = 1, 3
    total = total + ichar(line(1:1))
    write (line, '(i0)') i
  end do
  print *, pool, aimed, total
end program
