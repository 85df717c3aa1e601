#include "io/table_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "io/csv_text.hpp"

namespace spindrift {
namespace {

constexpr std::size_t mostColumns = 100;

struct TextLine {
  csv::Row row;
  Location where;
};

bool isSiUnit(std::string unit) {
  unit.erase(std::remove(unit.begin(), unit.end(), '^'), unit.end());
  const std::set<std::string_view> units = {"",    "-",    "1",    "m",     "s",     "m/s",
                                            "1/s", "m2/s", "m3/s", "m2/s2", "m2/s3", "rad/s"};
  return units.count(unit) > 0;
}

std::vector<std::string> namesIn(const TextLine& header, std::vector<Problem>& warnings) {
  std::vector<std::string> names;
  for (const std::string_view cell : header.row.cells) {
    const std::size_t end = std::min(cell.find_first_of("[("), cell.size());
    std::string name(csv::trim(cell.substr(0, end)));
    std::replace_if(
        name.begin(), name.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    names.push_back(name);
    if (isSiUnit(std::string(csv::trim(cell.substr(end), " []()")))) continue;
    warnings.push_back({header.where,
                        fmt::format("the column '{:.40}' is read without its unit", cell),
                        {"the case is in SI units, so convert in the formulas that use it"}});
  }
  return names;
}

// The first line of text as wide as the numbers. A comment will do, as numpy writes its header so.
std::vector<std::string> findNames(const std::vector<TextLine>& lines, const csv::Row& first,
                                   std::vector<Problem>& warnings) {
  const std::size_t width = first.cells.size();
  const auto isHeader = [&](const TextLine& line) {
    return !line.row.isComment && line.row.cells.size() == width &&
           line.row.separator == first.separator;
  };
  if (const auto header = std::find_if(lines.begin(), lines.end(), isHeader);
      header != lines.end()) {
    return namesIn(*header, warnings);
  }
  if (lines.empty()) return std::vector<std::string>(width);
  const TextLine& last = lines.back();
  if (last.row.cells.size() == width) return namesIn(last, warnings);
  if (last.row.isComment || last.row.cells.size() == 1 || last.row.separator != first.separator) {
    return std::vector<std::string>(width);
  }
  throw InputError(last.where,
                   fmt::format("this header has {} names, and the first row {} values",
                               last.row.cells.size(), width),
                   {"with decimal commas, separate by semicolons; start a title with #"});
}

}  // namespace

NumberRows readTableFile(const std::filesystem::path& file, std::size_t mostRows,
                         std::vector<Problem>& warnings) {
  NumberRows rows{{file.string()}};
  std::vector<TextLine> preamble;
  csv::NumberReader toNumber;
  char separator = 0;
  csv::forEachRow(file, "rows", [&](const csv::Row& row, const Location& where) {
    if (rows.size() == mostRows && !row.isComment) {
      throw InputError(where, fmt::format("a table has at most {} rows", mostRows));
    }
    if (rows.size() == 0 && row.isText) {
      if (preamble.size() == mostRows) throw InputError(where, "no numbers have come so far");
      return preamble.push_back({row, where});
    }
    if (row.isComment) return;
    if (rows.size() == 0) {
      if (row.cells.size() > mostColumns) {
        throw InputError(where, fmt::format("a table has at most {} columns", mostColumns));
      }
      rows.names = findNames(preamble, row, warnings);
      separator = row.separator;
    }
    if (row.cells.size() != rows.names.size()) {
      throw InputError(where,
                       fmt::format("this line has {} values, and the first row has {}",
                                   row.cells.size(), rows.names.size()),
                       {"fill every cell; with decimal commas, separate by semicolons"});
    }
    if (row.separator != separator) {
      throw InputError(where, "this line separates its values otherwise than the first row does");
    }
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      rows.values.push_back(
          toNumber(row.cells[column], fmt::format("column {}", column + 1), where));
    }
    rows.lines.push_back(where.line);
  });
  return rows;
}

}  // namespace spindrift
