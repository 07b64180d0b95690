find_package(Threads REQUIRED)
find_package(PkgConfig QUIET)
find_package(Eigen3 QUIET NO_MODULE)  # Asking for 3.4 would skip 5.
find_package(nlohmann_json 3.10 QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(FAINTLY_FFTW QUIET IMPORTED_TARGET GLOBAL fftw3f)
  pkg_check_modules(FAINTLY_HWY QUIET IMPORTED_TARGET GLOBAL libhwy>=1.0.3)
endif()

set(missing "")
macro(need found name)
  if(NOT ${found})
    list(APPEND missing "${name}")
  endif()
endmacro()
need(PKG_CONFIG_FOUND "pkg-config")
need(Eigen3_FOUND "Eigen")
need(FAINTLY_FFTW_FOUND "FFTW in single precision")
need(FAINTLY_HWY_FOUND "Highway 1.0.3 or later")
need(nlohmann_json_FOUND "nlohmann-json")
if(FAINTLY_TESTS)
  find_package(doctest QUIET)
  need(doctest_FOUND "doctest")
endif()

if(missing)
  list(JOIN missing ", " missing)
  message(FATAL_ERROR "faintly could not find: ${missing}. Install them with one of:\n"
    "  sudo apt install pkg-config libeigen3-dev libfftw3-dev libhwy-dev nlohmann-json3-dev doctest-dev\n"
    "  conda install -c conda-forge cxx-compiler pkg-config eigen fftw libhwy nlohmann_json doctest\n"
    "  brew install pkgconf eigen fftw highway nlohmann-json doctest")
endif()
