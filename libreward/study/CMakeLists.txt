find_package(Boost REQUIRED CONFIG)
find_package(Eigen3 REQUIRED CONFIG)
find_package(nlohmann_json 3.9 REQUIRED)

# A stage of its own, since a rollout's details need it and none of the statistics.
libreward_stage(graph SOURCES graph/features.cpp graph/walk.cpp)
target_link_libraries(reward_scoring PRIVATE reward_graph)

libreward_stage(study
  SOURCES clustering.cpp columns.cpp folds.cpp paper_clusters.cpp profile.cpp regression.cpp sample.cpp study.cpp
  USES reward_graph reward_topology Boost::headers Eigen3::Eigen nlohmann_json::nlohmann_json)
