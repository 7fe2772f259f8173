libreward_stage(scoring
  SOURCES call.cpp gold_cache.cpp grouping.cpp job.cpp scorer.cpp siblings.cpp
  USES reward_config reward_embedding reward_reward reward_text)
