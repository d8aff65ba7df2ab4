# Builds the libraries with cargo. docs/c.md tells how to use this.
cmake_minimum_required(VERSION 3.20)

file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../../Cargo.toml" version REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(navbake VERSION ${version} LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

option(NAVBAKE_BAKE "Bake triangles in the game" ON)
option(NAVBAKE_ZSTD "Open compressed maps" ON)
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
option(NAVBAKE_INSTALL "Install the libraries, the header and the examples" ${is_top_level})
set(NAVBAKE_CARGO_PROFILE release CACHE STRING "release or dev")
set(NAVBAKE_CARGO_TARGET "" CACHE STRING "Rust's name for the platform, if it is not this one")
set(NAVBAKE_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
set(NAVBAKE_CARGO_ARGS "" CACHE STRING "Further arguments of `cargo build`, as a list")
find_program(NAVBAKE_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin" REQUIRED)

set(arguments --locked --package navbake-c --no-default-features --profile ${NAVBAKE_CARGO_PROFILE})
if(NAVBAKE_BAKE)
    list(APPEND arguments --features navbake-c/bake)
else()
    set(NAVBAKE_DEFINITIONS NAVBAKE_NO_BAKE)
    set(pkg_config_definitions -DNAVBAKE_NO_BAKE)
endif()
if(NAVBAKE_ZSTD)
    list(APPEND arguments --features navbake-c/zstd)
endif()
if(NAVBAKE_CARGO_TARGET)
    list(APPEND arguments --target ${NAVBAKE_CARGO_TARGET})
endif()

# What cargo calls the libraries, and what Rust's standard library needs of the system.
set(NAVBAKE_STATIC libnavbake.a)
if(MSVC)
    set(NAVBAKE_STATIC navbake.lib)
    set(NAVBAKE_IMPORT navbake.dll.lib)
elseif(WIN32)
    set(NAVBAKE_IMPORT libnavbake.dll.a)
endif()
set(shared_destination "${CMAKE_INSTALL_LIBDIR}")
if(WIN32)
    set(NAVBAKE_SHARED navbake.dll)
    set(NAVBAKE_SYSTEM_LIBRARIES ntdll userenv ws2_32 dbghelp)
    set(shared_destination "${CMAKE_INSTALL_BINDIR}")
elseif(APPLE)
    set(NAVBAKE_SHARED libnavbake.dylib)
elseif(ANDROID)
    set(NAVBAKE_SHARED libnavbake.so)
    set(NAVBAKE_SYSTEM_LIBRARIES dl m)
else()
    set(NAVBAKE_SHARED libnavbake.so)
    set(NAVBAKE_SYSTEM_LIBRARIES pthread dl m)
endif()

string(REGEX REPLACE "^dev$" debug profile_folder "${NAVBAKE_CARGO_PROFILE}")
set(NAVBAKE_INCLUDE_DIR "${PROJECT_SOURCE_DIR}/include")
set(NAVBAKE_LIBRARY_DIR "${PROJECT_BINARY_DIR}")
set(NAVBAKE_SHARED_DIR "${PROJECT_BINARY_DIR}")
foreach(library ${NAVBAKE_STATIC} ${NAVBAKE_SHARED} ${NAVBAKE_IMPORT})
    list(APPEND built "${NAVBAKE_CARGO_TARGET_DIR}/${NAVBAKE_CARGO_TARGET}/${profile_folder}/${library}")
    list(APPEND copies "${PROJECT_BINARY_DIR}/${library}")
endforeach()

# It runs in every build, since only cargo knows what is out of date.
add_custom_target(navbake_cargo ALL
    COMMAND "${NAVBAKE_CARGO}" build ${arguments} --target-dir "${NAVBAKE_CARGO_TARGET_DIR}" ${NAVBAKE_CARGO_ARGS}
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${built} "${PROJECT_BINARY_DIR}"
    BYPRODUCTS ${copies}
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    USES_TERMINAL
    VERBATIM)

configure_file(cmake/navbake-targets.cmake.in navbake-targets.cmake @ONLY)
set(NAVBAKE_SCOPE GLOBAL)
include("${PROJECT_BINARY_DIR}/navbake-targets.cmake")
add_dependencies(navbake::static navbake_cargo)
add_dependencies(navbake::shared navbake_cargo)

if(NAVBAKE_INSTALL)
    include(cmake/install.cmake)
endif()
