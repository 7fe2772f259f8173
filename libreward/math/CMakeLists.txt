libreward_stage(math
  SOURCES afterthought.cpp answer.cpp answer_tokens.cpp boxes.cpp derivation.cpp equivalence.cpp evaluator.cpp
          final_answer.cpp form.cpp formulas.cpp grammar.cpp implied_links.cpp intervals.cpp judge.cpp lexer.cpp
          lexer_letters.cpp lexer_symbols.cpp links.cpp literals.cpp markers.cpp number_words.cpp prose.cpp
          rational.cpp side.cpp statement.cpp value.cpp vocabulary.cpp wording.cpp
  USES reward_text Boost::headers)
