add_library(cudalab_machine STATIC
  accesses.cpp
  calls.cpp
  collectives.cpp
  control_flow.cpp
  decoder.cpp
  device_printf.cpp
  emulated_device.cpp
  execution.cpp
  hang_watch.cpp
  meetings.cpp
  memory.cpp
  operands.cpp
  program.cpp
  scheduling.cpp
  sites.cpp)
target_link_libraries(cudalab_machine
  PUBLIC cudalab_base
  PRIVATE cudalab_checks cudalab_isa cudalab_ptx fmt::fmt)
