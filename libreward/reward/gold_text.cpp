#include "reward/gold_text.h"

#include <re2/re2.h>

#include <algorithm>
#include <optional>
#include <ranges>

#include "math/boxes.h"
#include "math/judge.h"

namespace libreward {
namespace {

constexpr std::size_t absent = std::string_view::npos;
constexpr std::size_t max_tag_bytes = 400;
constexpr std::size_t max_signature_bytes = 80;
// Anything shorter that boxes the answer again is a remark.
constexpr std::size_t min_solution_bytes = 150;

// Each thread has its own patterns, because a shared one holds a lock that a fork could leave taken.

struct Markup {
  std::size_t bytes = 0;
  std::string_view replacement;
};

// Only HTML's own names count, and only with quoted attributes, as `a<b` and `c>d` may share a line.
Markup tag_at(std::string_view rest) {
  thread_local const RE2 tag(
      R"(</?(?:(br|p|div|li|tr|h[1-6])|a|b|i|u|s|em|strong|tt|code|pre|span|font|sup|sub|ul|ol|dl|dd|table|)"
      R"(tbody|td|th|img|center|hr|math)(?:\s+[a-z-]+="[^"]*")*\s*/?>)",
      RE2::Latin1);
  const std::string_view window = rest.substr(0, max_tag_bytes);
  const std::size_t close = window.find('>');
  std::string block;
  if (close == absent || !RE2::FullMatch(window.substr(0, close + 1), tag, &block)) return {};
  return {close + 1, block.empty() ? "" : "\n"};
}

Markup markup_at(std::string_view rest) {
  if (rest.starts_with('<')) return tag_at(rest);
  if (rest.starts_with("[asy]")) {
    const std::size_t end = rest.find("[/asy]");
    return {end == absent ? rest.size() : end + std::string_view("[/asy]").size(), "\n"};
  }
  constexpr std::pair<std::string_view, std::string_view> entities[] = {
      {"&lt;", "<"}, {"&gt;", ">"}, {"&amp;", "&"}, {"&quot;", "\""}, {"&nbsp;", " "}, {"\r\n", "\n"}};
  for (const auto& [entity, character] : entities) {
    if (rest.starts_with(entity)) return {entity.size(), character};
  }
  return {};
}

std::string without_markup(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; (at = text.find_first_of("<[&\r")) != absent;) {
    const Markup markup = markup_at(text.substr(at));
    plain.append(text.substr(0, at)).append(markup.bytes > 0 ? markup.replacement : text.substr(at, 1));
    text.remove_prefix(at + std::max<std::size_t>(markup.bytes, 1));
  }
  return plain.append(text);
}

// A dash or tilde and a name, at the end of a line. Before the answer a dash opens a list item instead.
std::string_view without_signature(std::string_view line, bool after_answer) {
  thread_local const RE2 signature(
      R"((?:^\s*|[.\]!]\s*|\$\s+)((?:~|～|-|–|—)+\s*[A-Za-z][\w .,&@'()~-]*)$|)"
      R"([\s$]((?:~|～)(?:~|～|-|–|—)*\s*[A-Za-z][\w .,&@'()~-]*)$|\s(-[A-Za-z]{3}[\w .,&@'()~-]*)$)",
      RE2::Latin1);
  const std::size_t skipped = line.size() - std::min(line.size(), max_signature_bytes);
  if (line.find_first_of(after_answer ? "~\xEF-\xE2" : "~\xEF", skipped) == absent) return line;
  re2::StringPiece parts[4];
  if (!signature.Match(line, skipped, line.size(), RE2::UNANCHORED, parts, std::size(parts))) return line;
  // Only one of the three groups takes part.
  return line.substr(0, line.size() - parts[1].size() - parts[2].size() - parts[3].size());
}

struct Line {
  std::string_view text;
  std::optional<std::string_view> box;
};

std::vector<Line> unsigned_lines(std::string_view text) {
  std::vector<Line> lines;
  bool after_answer = false;
  for (const auto range : std::views::split(text, '\n')) {
    const std::string_view line(range.begin(), range.end());
    const std::vector<Box> boxes = find_boxes(line).closed;
    const auto box = boxes.empty() ? std::nullopt : std::optional(boxes[0].content.of(line));
    const std::string_view kept = without_signature(line, after_answer || box);
    if (kept.find_first_not_of(" \t") == absent) continue;
    lines.push_back({kept, box});
    after_answer = box.has_value();
  }
  return lines;
}

}  // namespace

std::vector<std::string> published_solutions(std::string_view field) {
  const std::string plain = without_markup(field);
  std::vector<std::string> solutions;
  std::optional<std::string_view> answer;
  // Read from the end, so that the last box tells which others hold the final answer.
  std::vector<std::string_view> later;
  std::size_t later_bytes = 0;
  const auto close_solution = [&] {
    std::string& solution = solutions.emplace_back();
    for (const std::string_view line : std::views::reverse(later)) solution.append(line) += '\n';
    later.clear();
    later_bytes = 0;
  };
  const std::vector<Line> lines = unsigned_lines(plain);
  for (const auto& [text, box] : std::views::reverse(lines)) {
    const auto unread_bytes = static_cast<std::size_t>(text.data() + text.size() - plain.data());
    if (box && answer && std::min(later_bytes, unread_bytes) >= min_solution_bytes &&
        same_answer(*box, *answer)) {
      close_solution();
    }
    if (!answer) answer = box;
    later.push_back(text);
    later_bytes += answer ? text.size() : 0;
  }
  if (!later.empty()) close_solution();
  std::ranges::reverse(solutions);
  return solutions;
}

}  // namespace libreward
