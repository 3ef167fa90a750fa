add_library(cudalab_isa STATIC
  atomic.cpp
  bitwise.cpp
  common_forms.cpp
  comparison.cpp
  compute.cpp
  conversion.cpp
  decoder.cpp
  floating.cpp
  form.cpp
  integer.cpp
  move.cpp
  real.cpp)
target_link_libraries(cudalab_isa PUBLIC cudalab_base)
# Each operation must round by itself. The register file is read as whatever type an instruction
# names. Without errno and traps, square roots and selections can be vectorised.
target_compile_options(cudalab_isa PRIVATE
  -ffp-contract=off -fno-strict-aliasing -fno-math-errno -fno-trapping-math)
