cmake_minimum_required(VERSION 3.22)
project(faintly_speed LANGUAGES CXX)

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_subdirectory(../.. faintly)
add_executable(faintly_speed allocations.cpp inputs.cpp interface.cpp main.cpp parts.cpp)
# The parts of a job are timed through the library's private headers.
target_include_directories(faintly_speed PRIVATE ../../cpp/src)
find_package(Eigen3 REQUIRED NO_MODULE)
target_link_libraries(faintly_speed PRIVATE faintly::faintly Eigen3::Eigen)
