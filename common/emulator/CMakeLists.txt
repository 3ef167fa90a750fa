# The emulator ends up in a shared library, and its speed is a feature.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options($<$<NOT:$<CONFIG:Debug>>:-O3> -fno-semantic-interposition)

add_subdirectory(ptx)
add_subdirectory(isa)
add_subdirectory(checks)
add_subdirectory(machine)
add_subdirectory(remote)
add_subdirectory(runtime)
