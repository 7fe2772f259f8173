libreward_stage(math
  SOURCES evaluator.cpp formulas.cpp grammar.cpp lexer.cpp links.cpp literals.cpp prose.cpp rational.cpp side.cpp
          value.cpp vocabulary.cpp
  USES reward_text Boost::headers)
