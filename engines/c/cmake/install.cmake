# What is installed finds its parts by relative paths, so it can be moved.

set(package_destination "${CMAKE_INSTALL_LIBDIR}/cmake/navbake")
configure_package_config_file(cmake/navbake-config.cmake.in navbake-config.cmake
    INSTALL_DESTINATION "${package_destination}"
    PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR shared_destination)
write_basic_package_version_file(navbake-config-version.cmake COMPATIBILITY AnyNewerVersion)

file(RELATIVE_PATH include_from_lib "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(TRANSFORM NAVBAKE_SYSTEM_LIBRARIES PREPEND -l OUTPUT_VARIABLE system_flags)
list(JOIN system_flags " " system_flags)
set(pkg_config_name navbake)
set(pkg_config_libraries "-L\${libdir} -lnavbake")
configure_file(cmake/navbake.pc.in navbake.pc @ONLY)
# With both libraries in one folder, -lnavbake always finds the shared one.
set(pkg_config_name navbake-static)
set(pkg_config_libraries "\${libdir}/${NAVBAKE_STATIC} ${system_flags}")
configure_file(cmake/navbake.pc.in navbake-static.pc @ONLY)

install(FILES include/navbake.h TYPE INCLUDE)
install(PROGRAMS "${PROJECT_BINARY_DIR}/${NAVBAKE_SHARED}" DESTINATION "${shared_destination}")
foreach(library ${NAVBAKE_STATIC} ${NAVBAKE_IMPORT})
    install(FILES "${PROJECT_BINARY_DIR}/${library}" TYPE LIB)
endforeach()
foreach(part config config-version targets)
    install(FILES "${PROJECT_BINARY_DIR}/navbake-${part}.cmake" DESTINATION "${package_destination}")
endforeach()
install(FILES "${PROJECT_BINARY_DIR}/navbake.pc" "${PROJECT_BINARY_DIR}/navbake-static.pc"
    DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(DIRECTORY csharp examples DESTINATION "${CMAKE_INSTALL_DATADIR}/navbake")
install(FILES ../../LICENSE-APACHE ../../LICENSE-MIT DESTINATION "${CMAKE_INSTALL_DATADIR}/navbake")
