# The compiler and the C++ libraries, for building without root. docs/install.md says how to use it.
name: libreward-build
channels: [conda-forge, nodefaults]
dependencies:
  # The oldest that will do, so that what they build runs on older systems.
  - gcc_linux-64 =12
  - gxx_linux-64 =12
  - sysroot_linux-64 =2.28
  - cmake
  - ninja
  - pkg-config
  - cli11
  - eigen =3.4
  - gudhi
  - libboost-devel
  - libhwy =1.4  # The builds of 1.2 and 1.3 need GCC 13's runtime.
  - libsqlite <3.50.3  # Later builds bring 30 MB of ICU.
  - libutf8proc
  - nlohmann_json
  - re2 <2023.06  # Later releases bring Abseil.
  - xxhash
  - yaml-cpp
  - zlib
  # For `make wheel`.
  - auditwheel
  - patchelf
  - pip
  - python =3.12  # Every supported torch has a wheel for it.
