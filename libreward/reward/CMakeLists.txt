pkg_check_modules(re2 REQUIRED IMPORTED_TARGET GLOBAL re2)
file(GLOB terms CONFIGURE_DEPENDS terms/*.cpp)

libreward_stage(reward
  SOURCES advantages.cpp assessment.cpp baselines.cpp best_alignment.cpp clusters.cpp details.cpp extra_terms.cpp
          formula.cpp geometry.cpp gold_text.cpp guards.cpp paper_formula.cpp parsed_text.cpp
          prepared_gold.cpp relevance.cpp term_table.cpp values.cpp ${terms}
  USES reward_alignment reward_encoder reward_graph reward_math reward_text reward_topology PkgConfig::re2)
