add_library(cudalab_checks STATIC
  happens_before.cpp
  race_checker.cpp
  race_reporter.cpp
  register_taints.cpp
  undefined_value_checker.cpp)
target_link_libraries(cudalab_checks PUBLIC cudalab_base)

cudalab_add_tests(checks_tests
  race_checker_test.cpp
  undefined_value_checker_test.cpp)
target_link_libraries(checks_tests PRIVATE cudalab_checks)
