libreward_stage(scoring SOURCES scorer.cpp USES reward_config reward_embedding reward_reward reward_text)
