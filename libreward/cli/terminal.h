#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace libreward {

// Text that a terminal shows and does not obey: control and format characters, and invalid bytes, become
// U+FFFD.
std::string printable(std::string_view text);

// Printable text, cut or padded to exactly `columns` wide.
std::string fit(std::string_view text, std::size_t columns);

// The width of the terminal on standard output.
std::size_t terminal_columns();

}  // namespace libreward
