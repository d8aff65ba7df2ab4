cmake_minimum_required(VERSION 3.20)
project(navbake_examples LANGUAGES C CXX)

set(NAVBAKE_SOURCE "" CACHE PATH "A clone of navbake, to build it in place of finding an installed one")
if(NAVBAKE_SOURCE)
    add_subdirectory("${NAVBAKE_SOURCE}/engines/c" navbake)
else()
    find_package(navbake 0.1 REQUIRED)
endif()
find_package(Threads REQUIRED)

add_executable(drone drone.c)
target_compile_features(drone PRIVATE c_std_99)
target_link_libraries(drone PRIVATE navbake::static)

add_executable(crowd crowd.cpp)
target_compile_features(crowd PRIVATE cxx_std_17)
target_link_libraries(crowd PRIVATE navbake::shared Threads::Threads)
