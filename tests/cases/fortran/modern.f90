! Derived types, array statements, `do concurrent` and OpenMP, in loops where a careless hoist changes what is printed.
module shapes
  type :: point
    integer :: x, y
  end type
  type :: body
    type(point) :: at
    integer :: mass, trail(3)
    integer, allocatable :: extra(:)
  end type
  integer, allocatable :: grown(:)
contains
  subroutine fields(b, all, n)
    type(body) :: b, all(:)
    integer :: n, i
    do i = 1, n
      b%at%x = b%at%x + b%at%y * b%mass
      all(i)%mass = all(1)%mass + all(1)%trail(2)
      b%trail(i) = b%trail(1) + 1
    end do
    do i = 1, n
      b%mass = b%mass + b%at%y
      b%at = point(i, b%at%x)
    end do
    do i = 1, n
      b%mass = b%mass + all(2)%extra(1)
      all(2) = b
    end do
  end subroutine

  subroutine arrays(a, k, n)
    integer :: a(:), k, n, i
    do i = 1, n
      a = a * k + sum(a(1:3:2))
      k = mod(k + size(grown), 5)
      grown = [grown, i]
    end do
  end subroutine

  subroutine absent(a, step, n)
    integer :: a(:), n, i
    integer, optional :: step
    do i = 1, n
      if (present(step)) a(i) = step
    end do
  end subroutine

  subroutine concurrently(a, k, d, n)
    integer :: a(:), k, d, n, own
    do concurrent (integer :: i = 1:n) local(own)
      own = k * k + i
      if (d /= 0) a(i) = own + k / d
    end do
  end subroutine

  subroutine lanes(a, k, n)
    integer :: a(:), k, n, i, next, total
    next = 1
    total = 0
    !$omp simd linear(next) reduction(+:total)
    do i = 1, n
      a(i) = next + k * k
      total = total + k
      next = next + 1
    end do
    k = total
  end subroutine
end module

program main
  use shapes
  type(body) :: b, all(3)
  integer :: a(3) = [1, 2, 3], k = 2
  b = body(point(1, 2), 3, [4, 5, 6], [7])
  all = body(point(2, 1), 1, [1, 2, 3], [9])
  grown = [1]
  call fields(b, all, 3)
  print *, b%at, b%mass, b%trail, all(3)%mass
  call arrays(a, k, 3)
  call absent(a, n=3)
  print *, a, k, grown
  call concurrently(a, k, 0, 3)
  call concurrently(a, 7, 2, 3)
  print *, a
  call lanes(a, k, 3)
  print *, a, k
end program
