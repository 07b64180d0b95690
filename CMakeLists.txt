cmake_minimum_required(VERSION 3.22)
project(faintly VERSION 0.1.0 LANGUAGES CXX)

option(FAINTLY_TESTS "Build the C++ tests" OFF)
option(FAINTLY_STRICT "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cpp/src/*.cpp)
add_library(faintly STATIC ${sources})
add_library(faintly::faintly ALIAS faintly)
set_target_properties(faintly PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_compile_features(faintly PUBLIC cxx_std_20)
target_include_directories(faintly
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/cpp/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE cpp/src)
target_link_libraries(faintly PRIVATE
  PkgConfig::FAINTLY_FFTW PkgConfig::FAINTLY_HWY Threads::Threads
  $<BUILD_INTERFACE:Eigen3::Eigen> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# Some kernels keep vectors in arrays, which those of no fixed size cannot be.
target_compile_definitions(faintly PRIVATE HWY_COMPILE_ALL_ATTAINABLE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
# Nothing reads errno or traps after maths, and without these, loops that choose do not vectorise.
target_compile_options(faintly PRIVATE -fno-math-errno -fno-trapping-math -Wall -Wextra
  $<$<BOOL:${FAINTLY_STRICT}>:-Werror>)
set_source_files_properties(cpp/src/correlate/moment_kernels.cpp PROPERTIES COMPILE_OPTIONS -funroll-loops)

if(SKBUILD)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(pybind11 CONFIG REQUIRED)
  file(GLOB bindings CONFIGURE_DEPENDS cpp/bindings/*.cpp)
  pybind11_add_module(_core NO_EXTRAS ${bindings})
  target_link_libraries(_core PRIVATE faintly)
  set_target_properties(_core PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS _core DESTINATION faintly)
else()
  include(cmake/install.cmake)
endif()

if(FAINTLY_TESTS)
  enable_testing()
  add_subdirectory(tests/cpp)
endif()
