# cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(hsbm_example C)

find_package(hsbm 1.0 REQUIRED)

add_executable(cluster ../cluster.c)
target_link_libraries(cluster PRIVATE hsbm::hsbm)

add_executable(cluster_static ../cluster.c)
target_link_libraries(cluster_static PRIVATE hsbm::static)
