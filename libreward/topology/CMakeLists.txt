find_package(hwy REQUIRED)
# Debian's GUDHI package has headers but no CMake configuration.
find_path(GUDHI_INCLUDE_DIR gudhi/Persistent_cohomology.h REQUIRED)

libreward_stage(topology
  SOURCES bars.cpp betti_curve.cpp empty_lunes.cpp features.cpp filtration.cpp kernels.cpp landscape.cpp
          loop_classes.cpp persistence.cpp reduced_complex.cpp relative.cpp
  USES Boost::headers hwy::hwy)
target_include_directories(reward_topology SYSTEM PRIVATE ${GUDHI_INCLUDE_DIR})
