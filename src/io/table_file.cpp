#include "io/table_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "io/csv_text.hpp"

namespace spindrift {
namespace {

constexpr std::size_t mostColumns = 100;
constexpr std::size_t mostTitles = 20;

struct TextLine {
  csv::Row row;
  Location where;
};

bool isSiUnit(std::string unit) {
  unit.erase(std::remove(unit.begin(), unit.end(), '^'), unit.end());
  const std::set<std::string_view> units = {
      "",      "-",     "1",   "m",   "s",  "m/s", "1/s",   "m2/s",    "m3/s",      "m2/s2",
      "m2/s3", "rad/s", "s-1", "1/m", "m2", "K",   "kg/m3", "m\u00b2", "m\u00b2/s", "kg/m\u00b3"};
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

// A title may hold a number. So may a first row with a mistake in it, which has the others' shape.
void requireNoSpoiltRow(const std::vector<TextLine>& titles, const csv::Row& first) {
  for (const auto& [row, where] : titles) {
    if (row.separator != first.separator || row.cells.size() != first.cells.size()) continue;
    for (std::size_t column = 0; column < row.cells.size(); ++column)
      csv::NumberReader()(row.cells[column], fmt::format("column {}", column + 1), where);
  }
}

void requireShapeOfFirst(const csv::Row& row, const Location& where, std::size_t width,
                         char separator) {
  if (row.cells.size() != width) {
    throw InputError(
        where,
        fmt::format("this line has {} values, and the first row has {}", row.cells.size(), width),
        {"fill every cell; with decimal commas, separate by semicolons"});
  }
  if (row.separator != separator) {
    throw InputError(where, "this line separates its values otherwise than the first row does");
  }
}

}  // namespace

NumberRows readTableFile(const std::filesystem::path& file, std::size_t mostRows,
                         std::vector<Problem>& warnings) {
  NumberRows rows{{file.string()}};
  std::vector<TextLine> preamble, withNumbers;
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
    if (rows.size() == 0 && !row.isNumbers && withNumbers.size() < mostTitles)
      return withNumbers.push_back({row, where});
    if (rows.size() == 0) {
      requireNoSpoiltRow(withNumbers, row);
      if (row.cells.size() > mostColumns) {
        throw InputError(where, fmt::format("a table has at most {} columns", mostColumns));
      }
      rows.names = findNames(preamble, row, warnings);
      separator = row.separator;
    }
    requireShapeOfFirst(row, where, rows.names.size(), separator);
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      rows.values.push_back(
          toNumber(row.cells[column], fmt::format("column {}", column + 1), where));
    }
    rows.lines.push_back(where.line);
  });
  if (rows.size() == 0 && !withNumbers.empty())
    requireNoSpoiltRow(withNumbers, withNumbers.back().row);
  return rows;
}

NumberRows readMatrixFile(const std::filesystem::path& file, std::size_t mostRows) {
  NumberRows rows{{file.string()}, {"", "", ""}};
  std::vector<double> levels;
  csv::NumberReader toNumber;
  char separator = 0;
  csv::forEachRow(file, "rows", [&](const csv::Row& row, const Location& where) {
    const auto number = [&](std::size_t column) {
      return toNumber(row.cells[column], fmt::format("column {}", column + 1), where);
    };
    if (row.isComment ||
        (levels.empty() && (row.isText || (row.separator == ' ' && !row.isNumbers))))
      return;
    if (levels.empty()) {
      if (row.isNumbers) {
        throw InputError(where,
                         "this should be the header: a name or nothing, and then the second "
                         "argument of each column",
                         {"for example rate;280;300;320, without units"});
      }
      for (std::size_t column = 1; column < row.cells.size(); ++column)
        levels.push_back(number(column));
      separator = row.separator;
      return;
    }
    requireShapeOfFirst(row, where, levels.size() + 1, separator);
    if (rows.size() + levels.size() > mostRows)
      throw InputError(where, fmt::format("a table has at most {} values", mostRows));
    for (std::size_t i = 0; i < levels.size(); ++i) {
      rows.values.insert(rows.values.end(), {number(0), levels[i], number(i + 1)});
      rows.lines.push_back(where.line);
    }
  });
  return rows;
}

}  // namespace spindrift
