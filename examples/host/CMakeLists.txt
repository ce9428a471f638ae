# cmake -S examples/host -B build-host -DCMAKE_PREFIX_PATH=WHERE_PFL_IS_INSTALLED && cmake --build build-host
cmake_minimum_required(VERSION 3.25)
project(host LANGUAGES CXX)

find_package(pfl 0.1 REQUIRED)
add_executable(host host.cpp)
target_link_libraries(host PRIVATE pfl::pfl)
