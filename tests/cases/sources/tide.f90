subroutine tide(height, swell, n, total)
  real, pointer :: height(:), swell
  integer :: n, i
  real :: total
  do i = 1, n
    height(i) = height(i) * swell
    total = total + swell * 2
  end do
end subroutine
