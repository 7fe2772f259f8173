find_package(Boost REQUIRED CONFIG)
find_package(Eigen3 REQUIRED CONFIG)

libreward_stage(study
  SOURCES clustering.cpp columns.cpp folds.cpp regression.cpp
  USES Boost::headers Eigen3::Eigen)
