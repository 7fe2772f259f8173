pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)

libreward_stage(text
  SOURCES prefix_trie.cpp segmenter.cpp steps.cpp utf8.cpp wordpiece.cpp words.cpp
  USES PkgConfig::utf8proc)
