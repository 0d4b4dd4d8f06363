cmake_minimum_required(VERSION 3.22)
project(friction_scan LANGUAGES CXX)

find_package(stiction 0.1 REQUIRED)
add_executable(friction_scan friction_scan.cpp)
target_link_libraries(friction_scan PRIVATE stiction::stiction)
