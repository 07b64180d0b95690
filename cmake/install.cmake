include(CMakePackageConfigHelpers)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/faintly)
install(TARGETS faintly EXPORT faintly-targets)
install(DIRECTORY cpp/include/faintly TYPE INCLUDE)
install(EXPORT faintly-targets NAMESPACE faintly:: DESTINATION ${config_dir})
write_basic_package_version_file(faintly-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/faintly-config.cmake ${PROJECT_BINARY_DIR}/faintly-config-version.cmake
  DESTINATION ${config_dir})
