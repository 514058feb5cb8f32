# cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(hsbm_example C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(HSBM REQUIRED IMPORTED_TARGET hsbm>=1.0)

add_executable(cluster ../cluster.c)
target_link_libraries(cluster PRIVATE PkgConfig::HSBM)
