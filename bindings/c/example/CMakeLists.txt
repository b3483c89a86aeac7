# cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && build/jostle_example
cmake_minimum_required(VERSION 3.18)
project(jostle_example C)

option(JOSTLE_STATIC "Link the static library instead of the shared one" OFF)

add_executable(jostle_example main.c)
set_target_properties(jostle_example PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
if(NOT MSVC)
  target_compile_options(jostle_example PRIVATE -Wall -Wextra -pedantic -ffp-contract=off)
endif()

find_path(JOSTLE_INCLUDE_DIR jostle.h REQUIRED)
target_include_directories(jostle_example PRIVATE "${JOSTLE_INCLUDE_DIR}")

if(JOSTLE_STATIC)
  find_library(JOSTLE_STATIC_LIBRARY NAMES libjostle.a jostle_static REQUIRED)
  target_link_libraries(jostle_example PRIVATE "${JOSTLE_STATIC_LIBRARY}")
  if(WIN32)
    target_link_libraries(jostle_example PRIVATE ntdll userenv ws2_32 dbghelp)
  else()
    find_package(Threads REQUIRED)
    target_link_libraries(jostle_example PRIVATE Threads::Threads ${CMAKE_DL_LIBS} m)
  endif()
else()
  find_library(JOSTLE_SHARED_LIBRARY jostle REQUIRED)
  target_link_libraries(jostle_example PRIVATE "${JOSTLE_SHARED_LIBRARY}")
  if(WIN32)
    # Windows has no rpath, so the DLL must lie beside the program.
    find_file(JOSTLE_DLL jostle_c.dll PATH_SUFFIXES bin REQUIRED)
    add_custom_command(TARGET jostle_example POST_BUILD
      COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${JOSTLE_DLL}" "$<TARGET_FILE_DIR:jostle_example>")
  endif()
endif()
