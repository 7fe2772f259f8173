libreward_stage(stats
  SOURCES bootstrap.cpp clustering.cpp columns.cpp folds.cpp regression.cpp
  USES Boost::headers Eigen3::Eigen)
