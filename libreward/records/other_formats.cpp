#include "records/other_formats.h"

namespace libreward {

std::optional<std::string> describe_other_format(std::string_view first_line) {
  using namespace std::string_view_literals;
  const std::string through_python = " needs the `reward` command that pip installs, and a file, not a pipe";
  const std::string unpack = ": unpack it, or compress it with gzip";
  const std::string convert = ": save it as JSON Lines, CSV or Parquet";
  const std::pair<std::string_view, std::string> formats[] = {
      {"PAR1", "Parquet" + through_python},
      {"PK\x03\x04", "this is a ZIP archive or an Excel workbook (.xlsx)" + convert},
      {"\xD0\xCF\x11\xE0", "this is an Excel workbook (.xls)" + convert},
      {"\x28\xB5\x2F\xFD", "this is compressed with Zstandard (zstd)" + unpack},
      {"BZh", "this is compressed with bzip2" + unpack},
      {"\xFD\x37zXZ", "this is compressed with xz" + unpack},
      {"\x1F\x8B", "this is compressed with gzip twice" + unpack},
      {"ARROW1", "this is an Arrow file" + convert},
      {"\xFF\xFF\xFF\xFF", "this is an Arrow stream" + convert},
      {"SQLite format", "this is an SQLite database" + convert},
      {"\x80", "this is a Python pickle" + convert},
      {"\xFF\xFE\0\0"sv, "this is UTF-32: save it in UTF-8"},
      {"\xFF\xFE", "this is UTF-16: save it in UTF-8"},
      {"\xFE\xFF", "this is UTF-16: save it in UTF-8"},
      {"version https://git-lfs", "this is a Git LFS pointer, not the data: run `git lfs pull`"},
      {"<", "this is HTML or XML, as when a link leads to a page and not to the data"}};
  for (const auto& [start, description] : formats) {
    if (first_line.starts_with(start)) return description;
  }
  constexpr std::size_t tar_mark = 257;
  if (first_line.find("ustar", tar_mark) == tar_mark) return "this is a tar archive: unpack it";
  if (first_line.find('\0') != first_line.npos) return std::nullopt;
  if (first_line.find('\t') != first_line.npos) return "TSV" + through_python;
  if (first_line.find_first_of(",;") != first_line.npos) return "CSV" + through_python;
  return std::nullopt;
}

}  // namespace libreward
