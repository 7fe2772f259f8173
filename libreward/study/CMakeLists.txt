libreward_stage(study
  SOURCES paper_clusters.cpp profile.cpp sample.cpp study.cpp
  USES reward_graph reward_stats reward_topology nlohmann_json::nlohmann_json)
