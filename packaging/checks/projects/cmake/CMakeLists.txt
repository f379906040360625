# The checks copy this out of the checkout, and build the C SDK's examples with it.
cmake_minimum_required(VERSION 3.18)
project(game C)

find_package(Tickwire ${WANTED} REQUIRED)

foreach(linking shared static)
    foreach(program server client ops_server)
        add_executable(${program}-${linking} ${program}.c common.c)
        target_link_libraries(${program}-${linking} PRIVATE Tickwire::${linking} m)
    endforeach()
    target_link_libraries(ops_server-${linking} PRIVATE Tickwire::ops)
endforeach()
