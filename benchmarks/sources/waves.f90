! Shallow water on a staggered grid, with allocatable fields and array assignments.
module waves
  implicit none
  type :: basin
    real :: spacing, depth, drag
    real, allocatable :: height(:, :), east(:, :), north(:, :)
  end type
contains
  subroutine accelerate(b, dt)
    type(basin), intent(inout) :: b
    real, intent(in) :: dt
    integer :: i, j
    do j = 1, size(b%height, 2) - 1
      do i = 1, size(b%height, 1) - 1
        b%east(i, j) = b%east(i, j) - 9.81 * dt / b%spacing * (b%height(i + 1, j) - b%height(i, j))
        b%north(i, j) = b%north(i, j) - 9.81 * dt / b%spacing * (b%height(i, j + 1) - b%height(i, j))
      end do
    end do
    b%east = b%east * (1 - b%drag * dt)
    b%north = b%north * (1 - b%drag * dt)
  end subroutine

  subroutine flow(b, dt)
    type(basin), intent(inout) :: b
    real, intent(in) :: dt
    integer :: i, j
    do concurrent (j = 2:size(b%height, 2), i = 2:size(b%height, 1))
      b%height(i, j) = b%height(i, j) - b%depth * dt / b%spacing &
        * (b%east(i, j) - b%east(i - 1, j) + b%north(i, j) - b%north(i, j - 1))
    end do
  end subroutine

  subroutine simulate(b, dt, steps)
    type(basin), intent(inout) :: b
    real, intent(in) :: dt
    integer, intent(in) :: steps
    integer :: step
    do step = 1, steps
      call accelerate(b, dt)
      call flow(b, dt)
      if (mod(step, 100) == 0) print *, step * dt, maxval(b%height)
    end do
  end subroutine
end module
