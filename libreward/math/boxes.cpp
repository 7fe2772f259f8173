#include "math/boxes.h"

#include "math/characters.h"

namespace libreward {
namespace {

using namespace math;

struct OpenBox {
  std::size_t start;
  std::size_t content;
  std::size_t depth;
};

bool take_box_command(std::string_view& text) {
  return take(text, "\\boxed") || take(text, "\\fbox") || take(text, "\\framebox");
}

// `\boxed 5` is valid LaTeX too, and whoever writes `\boxed 3/4` means all of it.
std::size_t unbraced_bytes(std::string_view text) {
  if (!is_digit(char_at(text, char_at(text, 0) == '-' ? 1 : 0))) return 0;
  std::size_t bytes =
      count_leading(text, [](char c) { return is_digit(c) || is_letter(c) || is_among(c, "+-.,/^"); });
  while (is_among(text[bytes - 1], ".,")) --bytes;
  return bytes;
}

}  // namespace

Boxes find_boxes(std::string_view text) {
  Boxes boxes;
  std::vector<OpenBox> open;
  const auto close = [&](Span whole, Span content) {
    while (!boxes.closed.empty() && boxes.closed.back().whole.start > whole.start) boxes.closed.pop_back();
    if (!without_leading_space(content.of(text)).empty()) boxes.closed.push_back({whole, content});
  };
  std::size_t depth = 0;
  for (std::size_t at = 0; (at = open.empty() ? text.find('\\', at) : at) < text.size(); ++at) {
    if (std::string_view rest = text.substr(at); text[at] == '\\' && take_box_command(rest)) {
      rest = without_leading_space(rest);
      const std::size_t next = text.size() - rest.size();
      if (rest.starts_with('{')) {
        open.push_back({at, next + 1, depth++});
        at = next;
      } else if (const std::size_t bytes = unbraced_bytes(rest)) {
        close({at, next + bytes}, {next, next + bytes});
      }
    } else if (text[at] == '\\') {
      ++at;
    } else if (text[at] == '{') {
      ++depth;
    } else if (text[at] == '}' && --depth == open.back().depth) {
      close({open.back().start, at + 1}, {open.back().content, at});
      open.pop_back();
    }
  }
  if (!open.empty()) boxes.last_unclosed = open.back().start;
  return boxes;
}

}  // namespace libreward
