add_library(cudalab_ptx STATIC
  constants.cpp
  fat_binary.cpp
  functions.cpp
  lexer.cpp
  locations.cpp
  parser.cpp
  scopes.cpp
  variables.cpp)
target_link_libraries(cudalab_ptx PUBLIC cudalab_base)
