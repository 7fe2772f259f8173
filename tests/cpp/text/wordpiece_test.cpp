#include <gmock/gmock.h>

#include <string>

#include "base/error.h"
#include "small_vocabulary.h"

namespace libreward {
namespace {

using namespace std::string_view_literals;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::Property;
using testing::SizeIs;
using testing::Throws;

std::vector<TokenId> tokens_of(std::string_view text) {
  std::vector<TokenId> tokens;
  small_tokenizer().tokenize(text, tokens);
  return tokens;
}

TEST(WordPiece, TakesTheLongestPieceFirst) {
  EXPECT_THAT(tokens_of("aba ba+b"), ElementsAre(ab, later_a, b, later_a, plus, b));
}

TEST(WordPiece, FoldsCaseAndAccents) { EXPECT_THAT(tokens_of("ÁB A\u0301b"), ElementsAre(ab, ab)); }

TEST(WordPiece, GivesOneUnknownTokenForAWordThatItCannotFinish) {
  EXPECT_THAT(tokens_of("abz a"), ElementsAre(unknown, a));
}

TEST(WordPiece, LimitsAWordTo100Characters) {
  EXPECT_THAT(tokens_of(std::string(99, 'a') + "á"), SizeIs(100));
  EXPECT_THAT(tokens_of(std::string(100, 'a') + "á b"), ElementsAre(unknown, b));
}

TEST(WordPiece, DropsNulInvalidBytesAndSurrogates) {
  EXPECT_THAT(tokens_of("a\0\xFF\xED\xA0\x80\uFFFD"
                        "b\xE2\x88"sv),
              ElementsAre(ab));
}

TEST(WordPiece, ReadsBertsSpecialTokensOnlyAsSpelled) {
  EXPECT_THAT(tokens_of("a[SEP]b[MASK] [sep]"), ElementsAre(a, sep, b, mask, unknown, unknown, unknown));
}

TEST(WordPiece, LocatesEachToken) {
  EXPECT_THAT(small_tokenizer().locate("Ába+ b"),
              ElementsAre(FieldsAre(0, Boundary::between_words), FieldsAre(3, Boundary::inside_word),
                          FieldsAre(4, Boundary::between_words), FieldsAre(6, Boundary::white_space)));
}

TEST(WordPiece, PrefersMpnetsFramingAndAcceptsCrlf) {
  const WordPiece tokenizer("[CLS]\r\n[SEP]\r\n<s>\r\n</s>\r\n[UNK]");
  EXPECT_EQ(tokenizer.size(), 5);
  EXPECT_EQ(tokenizer.opening(), 2);
  EXPECT_EQ(tokenizer.closing(), 3);
}

TEST(WordPiece, RefusesWhatIsNoVocabulary) {
  for (const std::string& vocabulary :
       {std::string(), std::string("<s>\n[UNK]\n"), std::string("[CLS]\n[SEP]\n"),
        "[CLS]\n[SEP]\n[UNK]\n" + std::string(PrefixTrie::max_key_bytes, 'a')}) {
    EXPECT_THAT([&] { return WordPiece(vocabulary); },
                Throws<Error>(Property(&Error::kind, ErrorKind::model)));
  }
}

}  // namespace
}  // namespace libreward
