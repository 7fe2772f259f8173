#include "cli/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>
#include <utf8proc.h>

#include "text/utf8.h"

namespace libreward {
namespace {

struct Glyph {
  std::string_view bytes;
  std::size_t columns;
};

constexpr Glyph replacement = {"\uFFFD", 1};

Glyph take_glyph(std::string_view& text) {
  const CodePoint first = first_code_point(text);
  const std::string_view bytes = text.substr(0, first.bytes);
  text.remove_prefix(first.bytes);
  const auto code_point = static_cast<utf8proc_int32_t>(first.value);
  if (code_point == replacement_character) return replacement;
  if (code_point == '\t' || code_point == '\n') return {" ", 1};
  switch (utf8proc_category(code_point)) {
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_CF:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
      return replacement;
    default:
      return {bytes, static_cast<std::size_t>(utf8proc_charwidth(code_point))};
  }
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) shown += take_glyph(text).bytes;
  return shown;
}

std::string fit(std::string_view text, std::size_t columns) {
  std::string shown;
  while (!text.empty() && columns > 0) {
    Glyph glyph = take_glyph(text);
    if (glyph.columns + (text.empty() ? 0 : 1) > columns) {
      glyph = {"…", 1};
      text = {};
    }
    shown += glyph.bytes;
    columns -= glyph.columns;
  }
  return shown.append(columns, ' ');
}

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace libreward
