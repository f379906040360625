cmake_minimum_required(VERSION 3.18)
project(tickwire_examples C)

get_filename_component(TICKWIRE_ROOT ../.. ABSOLUTE)
set(TICKWIRE_NATIVE_DIR "${TICKWIRE_ROOT}/target/release" CACHE PATH "Where cargo put tickwire_native")
find_library(TICKWIRE_NATIVE NAMES tickwire_native.dll tickwire_native PATHS "${TICKWIRE_NATIVE_DIR}" NO_DEFAULT_PATH)
if(NOT TICKWIRE_NATIVE)
    message(FATAL_ERROR "No tickwire_native in ${TICKWIRE_NATIVE_DIR}. Run `cargo build --release -p tickwire-ffi`.")
endif()

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)

function(add_program program)
    add_executable(${program} ${ARGN} common.c)
    target_include_directories(${program} PRIVATE "${TICKWIRE_ROOT}/include")
    target_link_libraries(${program} PRIVATE "${TICKWIRE_NATIVE}" $<$<BOOL:${UNIX}>:m>)
endfunction()

add_program(server server.c)
add_program(client client.c)
add_program(pickup pickup.c pickup_player.c pickup_referee.c)
add_program(roles tests/roles.c)
add_program(objects tests/objects.c tests/stage.c)
