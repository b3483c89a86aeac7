# cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && build/jostle_example
cmake_minimum_required(VERSION 3.21)
project(jostle_example C)

option(JOSTLE_STATIC "Link the static library instead of the shared one" OFF)

add_executable(jostle_example main.c)
set_target_properties(jostle_example PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
if(NOT MSVC)
  target_compile_options(jostle_example PRIVATE -Wall -Wextra -pedantic -ffp-contract=off)
endif()

find_package(jostle REQUIRED)
target_link_libraries(jostle_example PRIVATE $<IF:$<BOOL:${JOSTLE_STATIC}>,jostle::static,jostle::jostle>)

if(WIN32 AND NOT JOSTLE_STATIC)
  # Windows has no rpath, so the DLL must lie beside the program.
  add_custom_command(TARGET jostle_example POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different $<TARGET_FILE:jostle::jostle> $<TARGET_FILE_DIR:jostle_example>)
endif()
