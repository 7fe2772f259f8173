libreward_stage(reward
  SOURCES assessment.cpp baselines.cpp best_alignment.cpp details.cpp formula.cpp geometry.cpp gold_text.cpp
          guards.cpp numerals.cpp progress.cpp reading.cpp values.cpp worth.cpp
  USES reward_alignment reward_encoder reward_graph reward_text reward_topology)
