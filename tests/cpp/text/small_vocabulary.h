#pragma once

#include "text/wordpiece.h"

namespace libreward {

// The ids of `small_tokenizer`.
enum SmallToken : TokenId {
  pad,
  unknown,
  cls,
  sep,
  mask,
  a,
  b,
  ab,
  later_a,
  later_b,
  period,
  plus,
  hieuh,
  later_vowel
};

inline WordPiece small_tokenizer() {
  return WordPiece("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na\nb\nab\n##a\n##b\n.\n+\n\u1112\n##\u1161\n");
}

}  // namespace libreward
