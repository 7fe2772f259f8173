pkg_check_modules(re2 REQUIRED IMPORTED_TARGET GLOBAL re2)
file(GLOB terms CONFIGURE_DEPENDS terms/*.cpp)

libreward_stage(reward
  SOURCES advantages.cpp assessment.cpp baselines.cpp best_alignment.cpp claims.cpp clusters.cpp conclusion.cpp
          credit.cpp derivation.cpp details.cpp extra_terms.cpp failed_checks.cpp formula.cpp geometry.cpp gold_text.cpp
          likely_error.cpp paper_formula.cpp parsed_text.cpp prepared_gold.cpp relevance.cpp
          term_table.cpp term_tools.cpp unearned.cpp ${terms}
  USES reward_alignment reward_encoder reward_graph reward_math reward_text reward_topology PkgConfig::re2)
