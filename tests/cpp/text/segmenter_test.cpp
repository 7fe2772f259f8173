#include "text/segmenter.h"

#include <gmock/gmock.h>

#include <string>
#include <vector>

namespace libreward {
namespace {

using namespace std::string_view_literals;
using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> texts_of(std::string_view source) {
  std::vector<std::string> texts;
  for (Segmenter segmenter(source); const auto segment = segmenter.next();) texts.emplace_back(segment->text);
  return texts;
}

std::vector<std::string_view> spans_of(std::string_view source) {
  std::vector<std::string_view> spans;
  for (Segmenter segmenter(source); const auto segment = segmenter.next();) {
    spans.push_back(source.substr(segment->start, segment->end - segment->start));
  }
  return spans;
}

TEST(Segmenter, SplitsAtLineEndsAndAfterAPeriodWithWhiteSpace) {
  EXPECT_THAT(texts_of(" One.  Pi is 3.14! Two...\tThree \r\n\nFour\u2028Five.\u00A0Six"),
              ElementsAre("One.", "Pi is 3.14! Two...", "Three", "Four", "Five.", "Six"));
}

TEST(Segmenter, RemovesMarkersBeforeSplitting) {
  EXPECT_THAT(texts_of(R"(<think>So \(x = \frac12.\) Then $y<1$.</think> \[z\])"),
              ElementsAre("So x = frac12.", "Then y<1.", "z"));
}

TEST(Segmenter, FindsNoStepInBlanksAndMarkers) {
  for (const char* source : {"", " \n\t", "<think></think>", "$ \\ $\n\\[\u3000\\]"}) {
    EXPECT_THAT(texts_of(source), IsEmpty()) << source;
  }
}

TEST(Segmenter, SpansRunFromTheFirstToTheLastKeptCharacter) {
  EXPECT_THAT(spans_of("<think>\n $a$ and $é.$ \\(b\\) $ $\n"), ElementsAre("a$ and $é.", "b"));
}

TEST(Segmenter, KeepsCutTagsNulAndInvalidBytes) {
  EXPECT_THAT(texts_of("a\0b\xFF. \xE2\x80\n</thi"sv), ElementsAre("a\0b\xFF."sv, "\xE2\x80", "</thi"));
}

TEST(Segmenter, MapsCleanedOffsetsBackToTheSource) {
  constexpr std::string_view source = "$a$<think>b\\)";
  EXPECT_EQ(source_offset(source, 0), source.find('a'));
  EXPECT_EQ(source_offset(source, 1), source.find('b'));
  EXPECT_EQ(source_offset(source, 2), source.size());
}

}  // namespace
}  // namespace libreward
