#include "records/wording.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

#include "text/squeezed.h"

namespace libreward {
namespace {

using Spellings = std::map<std::string_view, std::string_view>;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

bool is_font(std::string_view command) {
  static const std::set<std::string_view> fonts = {
      "\\text",   "\\textbf", "\\textit", "\\textrm", "\\texttt", "\\emph",       "\\mbox",
      "\\mathrm", "\\mathbf", "\\mathit", "\\bold",   "\\hbox",   "\\textnormal", "\\operatorname"};
  return fonts.contains(command);
}

// A command, or a character outside ASCII, as we spell it. Empty if it says nothing.
std::string_view usual_spelling(std::string_view symbol) {
  // clang-format off
  static const Spellings spellings = {
      {"\\left", ""}, {"\\right", ""}, {"\\displaystyle", ""}, {"\\textstyle", ""}, {"\\limits", ""},
      {"\\big", ""}, {"\\Big", ""}, {"\\bigg", ""}, {"\\bigl", ""}, {"\\bigr", ""}, {"\\Bigl", ""}, {"\\Bigr", ""},
      {"\\quad", ""}, {"\\qquad", ""}, {"\\newline", ""}, {"\\allowbreak", ""}, {"\\it", ""}, {"\\bf", ""}, {"\\rm", ""},
      {"\\dfrac", "\\frac"}, {"\\tfrac", "\\frac"}, {"\\cfrac", "\\frac"}, {"\\dbinom", "\\binom"}, {"\\tbinom", "\\binom"},
      {"\\leq", "\\le"}, {"\\leqslant", "\\le"}, {"≤", "\\le"}, {"\\geq", "\\ge"}, {"\\geqslant", "\\ge"}, {"≥", "\\ge"},
      {"\\neq", "\\ne"}, {"≠", "\\ne"}, {"\\lt", "<"}, {"\\gt", ">"}, {"\\rightarrow", "\\to"}, {"→", "\\to"},
      {"\\ldots", "\\dots"}, {"\\cdots", "\\dots"}, {"\\dotsc", "\\dots"}, {"\\dotsb", "\\dots"}, {"…", "\\dots"},
      {"⋯", "\\dots"}, {"\\times", "*"}, {"\\cdot", "*"}, {"×", "*"}, {"·", "*"}, {"⋅", "*"}, {"÷", "\\div"},
      {"\\vert", "|"}, {"\\lvert", "|"}, {"\\rvert", "|"}, {"\\mid", "|"}, {"\\prime", "'"}, {"’", "'"}, {"′", "'"},
      {"−", "-"}, {"–", "-"}, {"—", "-"}, {"π", "\\pi"}, {"∞", "\\infty"}, {"√", "\\sqrt"}, {"∠", "\\angle"},
      {"△", "\\triangle"}, {"°", "^\\circ"}, {"\\degree", "^\\circ"}, {"²", "^2"}, {"³", "^3"}, {"\\colon", ":"},
      {"（", "("}, {"）", ")"}, {"：", ":"}, {"，", ""}, {"。", ""}, {"？", ""}, {"；", ""}, {"“", ""}, {"”", ""}, {"‘", ""},
      {"\u00A0", ""}, {"\u00AD", ""}, {"\u2002", ""}, {"\u2003", ""}, {"\u2009", ""}, {"\u200A", ""}, {"\u200B", ""},
      {"\u2028", ""}, {"\u202F", ""}, {"\u2060", ""}, {"\u3000", ""}, {"\uFEFF", ""}};
  // clang-format on
  const auto found = spellings.find(symbol);
  return found == spellings.end() ? symbol : found->second;
}

// A letter apart from its accents, as macOS stores it. Anything but one character stays as it is.
std::string decomposed(std::string_view symbol) {
  utf8proc_int32_t code = 0;
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(symbol.data());
  if (symbol.empty() || utf8proc_iterate(bytes, std::ssize(symbol), &code) != std::ssize(symbol)) {
    return std::string(symbol);
  }
  std::array<utf8proc_int32_t, 8> parts{};
  const utf8proc_ssize_t count =
      utf8proc_decompose_char(code, parts.data(), std::ssize(parts), UTF8PROC_DECOMPOSE, nullptr);
  std::string text;
  for (utf8proc_ssize_t i = 0; i < std::min(count, std::ssize(parts)); ++i) {
    std::array<utf8proc_uint8_t, 4> encoded{};
    text.append(encoded.begin(), encoded.begin() + utf8proc_encode_char(parts.at(i), encoded.data()));
  }
  return text;
}

// The size of the layout that `text` starts with, such as \begin{align*}, or 0. A matrix says something.
std::size_t layout_size(std::string_view text) {
  for (const std::string_view mark : {"**", "''", "<math>", "</math>", "<br>", "<br/>", "&nbsp;"}) {
    if (text.starts_with(mark)) return mark.size();
  }
  if (!text.starts_with("\\begin{") && !text.starts_with("\\end{")) return 0;
  constexpr std::size_t max_bytes = 24;
  const std::size_t end = text.substr(0, max_bytes).find('}');
  return end == text.npos || text.substr(0, end).ends_with("matrix") ? 0 : end + 1;
}

// The size of the command or the character that `text` starts with.
std::size_t symbol_size(std::string_view text) {
  std::size_t size = 1;
  if (text.front() == '\\') {
    while (size < text.size() && is_letter(text[size])) ++size;
    return std::min(std::max<std::size_t>(size, 2), text.size());
  }
  const auto continues = [&](std::size_t at) { return at < text.size() && (text[at] & 0xC0) == 0x80; };
  while ((text.front() & 0x80) != 0 && continues(size)) ++size;
  return size;
}

class Reader {
 public:
  Reader(std::string_view original, Wording& wording) : original_(original), wording_(wording) {}

  void read() {
    while (at_ < original_.size()) at_ += take(original_.substr(at_));
    std::size_t kept = 0;
    for (std::size_t i = 0; i < wording_.text.size(); ++i) {
      if (wording_.text[i] == erased) continue;
      wording_.text[kept] = wording_.text[i];
      wording_.offsets[kept++] = wording_.offsets[i];
    }
    wording_.text.resize(kept);
    wording_.offsets.resize(kept);
  }

 private:
  static constexpr char erased = '\0';

  struct Group {
    std::size_t brace;
    std::size_t symbols_before;
    bool is_font;
  };

  // Returns how many bytes it took.
  std::size_t take(std::string_view rest) {
    if (const std::size_t size = take_figure(rest)) return size;
    if (const std::size_t size = layout_size(rest)) return size;
    if (rest.starts_with("...")) return write("\\dots", 3);
    const std::string_view symbol = rest.substr(0, symbol_size(rest));
    if (ascii_space.find(symbol.front()) != symbol.npos) return 1;
    const bool after_font = std::exchange(after_font_, is_font(symbol));
    if (after_font_) return symbol.size();
    if (symbol == "{") return open_group(after_font);
    if (symbol == "}") return close_group();
    if (symbol.size() == 1) return write(says_something(rest) ? symbol : "", 1);
    if (symbol.size() == 2 && symbol.front() == '\\' && !is_letter(symbol.back())) {
      return write(symbol == "\\%" || symbol == "\\#"   ? symbol.substr(1)
                   : symbol == "\\{" || symbol == "\\}" ? symbol
                                                        : "",
                   2);
    }
    return write(decomposed(usual_spelling(symbol)), symbol.size());
  }

  // Of an ASCII character. A comma says something between numbers, and a point inside one.
  bool says_something(std::string_view rest) {
    if (rest.front() == '.') return rest.size() > 1 && is_digit(rest[1]);
    if (rest.front() == ',') comma_ = at_;
    return std::string_view("$,;?~&\"`").find(rest.front()) == rest.npos && rest.front() != erased;
  }

  std::size_t take_figure(std::string_view rest) {
    for (const auto& [opening, closing] :
         {std::pair<std::string_view, std::string_view>("[asy]", "[/asy]"),
          std::pair<std::string_view, std::string_view>("<asy>", "</asy>")}) {
      if (!rest.starts_with(opening) || has_unclosed_figure_) continue;
      const std::size_t end = rest.find(closing);
      has_unclosed_figure_ = end == rest.npos;
      if (has_unclosed_figure_) continue;
      wording_.figures += Squeezed(rest.substr(opening.size(), end - opening.size())).text;
      return end + closing.size();
    }
    return 0;
  }

  std::size_t open_group(bool is_font) {
    groups_.push_back({wording_.text.size(), symbols_, is_font});
    append('{', at_);
    return 1;
  }

  // Braces say something only around two symbols or more, and a script says nothing if it is empty.
  std::size_t close_group() {
    if (groups_.empty()) return 1;
    const Group group = groups_.back();
    groups_.pop_back();
    const std::size_t symbols = symbols_ - group.symbols_before;
    if (symbols > 1 && !group.is_font) {
      append('}', at_);
      return 1;
    }
    std::string& text = wording_.text;
    text[group.brace] = erased;
    const bool is_script = group.brace > 0 && (text[group.brace - 1] == '^' || text[group.brace - 1] == '_');
    if (symbols == 0 && is_script) text[group.brace - 1] = erased;
    return 1;
  }

  // In place of the next `size` bytes, whose first and last offsets it keeps.
  std::size_t write(std::string_view spelling, std::size_t size) {
    if (spelling.empty()) return size;
    if (comma_ && after_digit_ && is_digit(spelling.front())) append(',', *comma_);
    for (std::size_t i = 0; i < spelling.size(); ++i) {
      append(spelling[i], at_ + (i + 1 == spelling.size() ? size - 1 : std::min(i, size - 1)));
    }
    comma_.reset();
    after_digit_ = is_digit(spelling.back());
    ++symbols_;
    return size;
  }

  void append(char byte, std::size_t offset) {
    wording_.text += byte;
    wording_.offsets.push_back(offset);
  }

  std::string_view original_;
  Wording& wording_;
  std::size_t at_ = 0;
  std::size_t symbols_ = 0;
  std::vector<Group> groups_;
  std::optional<std::size_t> comma_;  // Since the latest symbol.
  bool after_digit_ = false;
  bool after_font_ = false;
  bool has_unclosed_figure_ = false;
};

}  // namespace

Wording::Wording(std::string_view original) { Reader(original, *this).read(); }

Words::Words(std::string_view text) {
  std::string word;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i < text.size() && is_letter(text[i])) {
      word += static_cast<char>(text[i] | ('a' - 'A'));
    } else if (!word.empty()) {
      words_.insert(std::exchange(word, {}));
    }
  }
}

bool Words::has_any(std::initializer_list<std::string_view> words) const {
  return std::ranges::any_of(words, [&](std::string_view word) { return has(word); });
}

}  // namespace libreward
