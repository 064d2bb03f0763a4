# What cmake --install and the Debian package hold.
include(CMakePackageConfigHelpers)

install(TARGETS cltrace EXPORT cltrace)
install(TARGETS cltrace_cli)
if(TARGET cltrace_mpi)
  install(TARGETS cltrace_mpi COMPONENT mpi)
endif()
install(DIRECTORY include/cltrace TYPE INCLUDE)
install(FILES "${PROJECT_BINARY_DIR}/host/cltrace.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${PROJECT_BINARY_DIR}/host/cltrace.bash" RENAME cltrace
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES docs/scene.schema.json DESTINATION "${CMAKE_INSTALL_DATADIR}/cltrace")
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN __pycache__ EXCLUDE)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/cltrace")
install(EXPORT cltrace NAMESPACE cltrace:: FILE cltrace-config.cmake DESTINATION "${package_folder}")
write_basic_package_version_file(cltrace-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/cltrace-config-version.cmake" DESTINATION "${package_folder}")

# Relative to its own place, so that any prefix works, even one given at installation.
file(RELATIVE_PATH to_headers "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/cltrace.pc.in cltrace.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/cltrace.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# cltrace-mpi is a package of its own, so that the first needs no MPI.
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The cltrace project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_NAME cltrace)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "pocl-opencl-icd | opencl-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, libtbb12")
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "cltrace (= ${PROJECT_VERSION}), openmpi-bin")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${PROJECT_SOURCE_DIR}/cmake/triggers")
include(CPack)
