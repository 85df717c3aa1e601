#include "post/point_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <fstream>
#include <optional>
#include <string_view>

#include "core/errors.hpp"

namespace spindrift {
namespace {

constexpr std::string_view axisNames = "xyz";
constexpr std::size_t largestFile = std::size_t{1} << 28;

/// For each axis its column, or -1.
using Columns = std::array<int, 3>;

struct Row {
  char separator = ' ';
  std::vector<std::string> cells;  ///< Without those that are empty at the end.
};

std::string_view trim(std::string_view text, std::string_view blanks = " \t") {
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::vector<std::string> splitAt(std::string_view line, char separator) {
  std::vector<std::string> cells(1);
  bool quoted = false;
  for (const char c : line) {
    if (c == '"') {
      quoted = !quoted;
    } else if (c != separator || quoted) {
      cells.back() += c;
    } else if (separator != ' ' || !cells.back().empty()) {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) cell = std::string(trim(cell));
  return cells;
}

std::optional<double> toNumber(std::string text) {
  std::replace(text.begin(), text.end(), ',', '.');
  const char* end = text.data() + text.size();
  const bool plus = text.size() > 1 && text[0] == '+' && text[1] != '-';
  double value = 0;
  const auto [stop, error] = std::from_chars(text.data() + (plus ? 1 : 0), end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

std::ptrdiff_t countNumbers(const Row& row) {
  return std::count_if(row.cells.begin(), row.cells.end(),
                       [](const std::string& cell) { return toNumber(cell).has_value(); });
}

/// The separator is the one that yields the most numbers, or in a header the first that occurs.
/// So commas may be decimal marks, and text may hold semicolons.
Row splitRow(std::string_view line) {
  const std::string_view bare = trim(line);
  if (bare.size() > 1 && (bare.front() == '(' || bare.front() == '[') &&
      bare.back() == (bare.front() == '(' ? ')' : ']')) {
    line = bare.substr(1, bare.size() - 2);
  }
  Row row;
  for (const char separator : {';', '\t', ',', ' '}) {
    Row other = {separator, splitAt(separator == '\t' ? line : trim(line), separator)};
    // Spaces come last of all, since they also pad the other separators and fill text.
    if (row.cells.size() < 2 || (separator != ' ' && countNumbers(other) > countNumbers(row))) {
      row = std::move(other);
    }
  }
  while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
  return row;
}

/// Spreadsheets write a failed formula as #N/A, #DIV/0! and the like, which starts no comment.
bool startsWithFailedFormula(std::string_view line) {
  const std::string_view cell = trim(line.substr(0, line.find_first_of(",;\t")));
  return cell.size() > 2 && cell[0] == '#' && cell.find(' ') == std::string_view::npos &&
         (cell == "#N/A" || cell == "#NV" || cell.back() == '!' || cell.back() == '?');
}

Columns columnsByPlace(const Row& row, const PointFrame& frame, const Location& where) {
  if (row.cells.size() == 3) return {0, 1, 2};
  Columns columns = {};
  int solved = 0;
  for (int axis = 0; axis < 3; ++axis) columns[axis] = frame.solved[axis] ? solved++ : -1;
  if (static_cast<int>(row.cells.size()) == solved) return columns;

  std::vector<std::string> hints = {"write a point as x,y,z, such as 0.5,0,0.25"};
  if (where.line > 0) hints.emplace_back("or name the columns x, y and z in a header");
  throw InputError(where,
                   fmt::format("a point has 3{} coordinates, and here are {}",
                               solved < 3 ? fmt::format(" or {}", solved) : "", row.cells.size()),
                   hints);
}

/// The columns headed x, y and z, with or without a unit; nothing if there is none.
std::optional<Columns> columnsByName(const Row& header, const Location& where) {
  Columns columns = {-1, -1, -1};
  for (std::size_t column = 0; column < header.cells.size(); ++column) {
    const std::string_view cell = header.cells[column];
    const std::size_t end = std::min(cell.find_first_of("[(/"), cell.size());
    const std::string_view name = trim(cell.substr(0, end));
    if (name.size() != 1) continue;
    const std::size_t axis =
        axisNames.find(static_cast<char>(std::tolower(static_cast<unsigned char>(name[0]))));
    if (axis == std::string_view::npos) continue;
    if (const auto unit = trim(cell.substr(end), " []()/"); !unit.empty() && unit != "m") {
      throw InputError(where, fmt::format("the column '{}' is not in metres", cell),
                       {"give the coordinates in metres"});
    }
    if (columns[axis] >= 0) throw InputError(where, fmt::format("two columns are named {}", name));
    columns[axis] = static_cast<int>(column);
  }
  if (columns == Columns{-1, -1, -1}) return std::nullopt;
  return columns;
}

Vec3 toPoint(const Row& row, const Columns& columns, const PointFrame& frame,
             const Location& where) {
  Vec3 point = frame.middle;
  for (int axis = 0; axis < 3; ++axis) {
    const auto column = static_cast<std::size_t>(columns[axis]);
    if (columns[axis] < 0 || column >= row.cells.size() || row.cells[column].empty()) {
      if (!frame.solved[axis]) continue;
      throw InputError(where, fmt::format("this point has no {}", axisNames[axis]));
    }
    const std::optional<double> value = toNumber(row.cells[column]);
    if (!value || !std::isfinite(*value)) {
      throw InputError(
          where,
          fmt::format("{} is '{:.40}', which is not a number", axisNames[axis], row.cells[column]),
          {"write numbers like 0.25 or -1.5e-3, without units or thousands separators"});
    }
    point[axis] = *value;
  }
  return point;
}

/// Takes a file's lines one by one.
class PointTable {
 public:
  explicit PointTable(const PointFrame& frame) : frame_(frame) {}

  std::vector<Vec3> takePoints() { return std::move(points_); }

  void read(std::string_view line, const Location& where) {
    const bool failed = startsWithFailedFormula(line);
    const bool comment = !failed && trim(line).substr(0, 1) == "#";
    const Row row = splitRow(comment ? trim(line, " \t#") : line);
    if (row.cells.empty()) return;
    if (points_.empty() && !failed && countNumbers(row) == 0) {  // A title or a header.
      // In a comment only a bare list of names is a header, as numpy writes it.
      if (comment && row.cells.front().size() > 1) return;
      if (const auto named = columnsByName(row, where)) {
        named_ = named;
        header_ = row;
      }
    } else if (!comment) {
      if (points_.empty()) first_ = row;
      checkShape(row, where);
      const Columns columns = named_ ? *named_ : columnsByPlace(row, frame_, where);
      points_.push_back(toPoint(row, columns, frame_, where));
      checkDecimalMarks(row, columns, where);
    }
  }

 private:
  void checkShape(const Row& row, const Location& where) const {
    const std::size_t width = (named_ ? header_ : first_).cells.size();
    if (row.cells.size() > width || (!named_ && row.cells.size() < width)) {
      throw InputError(where,
                       fmt::format("this line has {} values, and the {} has {}", row.cells.size(),
                                   named_ ? "header" : "first point", width),
                       {"give one point a line; with decimal commas, separate by semicolons"});
    }
    if (row.cells.size() > 1 && row.separator != first_.separator) {
      throw InputError(where, "this line separates its values otherwise than the first point does");
    }
  }

  /// Beside decimal commas, a point may separate thousands, and the other way round.
  void checkDecimalMarks(const Row& row, const Columns& columns, const Location& where) {
    for (const int column : columns) {
      if (column < 0 || column >= static_cast<int>(row.cells.size())) continue;
      const std::string& cell = row.cells[column];
      const std::size_t mark = cell.find_first_of(".,");
      if (mark == std::string::npos) continue;
      if (decimalMark_ != 0 && cell[mark] != decimalMark_) {
        throw InputError(
            where,
            fmt::format("'{}' is ambiguous: the file has both decimal points and commas", cell),
            {"use one decimal mark, and no thousands separators"});
      }
      decimalMark_ = cell[mark];
    }
  }

  PointFrame frame_;
  std::optional<Columns> named_;
  Row header_;
  Row first_;
  char decimalMark_ = 0;
  std::vector<Vec3> points_;
};

std::string readText(const std::filesystem::path& file) {
  const Location where = {file.string()};
  std::ifstream stream(file, std::ios::binary);
  if (!stream || is_directory(file)) throw InputError(where, "cannot read this file of points");
  std::string text;
  std::array<char, 1 << 16> block = {};
  while (stream.read(block.data(), block.size()).gcount() > 0) {
    text.append(block.data(), stream.gcount());
    if (text.find('\0', text.size() - stream.gcount()) != std::string::npos) {
      throw InputError(where, "this is a workbook, UTF-16 or other binary data",
                       {"save the points as CSV in UTF-8"});
    }
    if (text.size() > largestFile)
      throw InputError(where, "a file of points holds at most 256 MiB");
  }
  return text;
}

}  // namespace

Vec3 parsePoint(const std::string& text, const PointFrame& frame) {
  const Location where = {fmt::format("'{}'", text)};
  const Row row = splitRow(text);
  return toPoint(row, columnsByPlace(row, frame, where), frame, where);
}

std::vector<Vec3> readPoints(const std::filesystem::path& file, const PointFrame& frame) {
  const std::string text = readText(file);
  constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
  PointTable table(frame);
  Location where = {file.string()};
  std::size_t start = text.rfind(byteOrderMark, 0) == 0 ? byteOrderMark.size() : 0;
  while (start < text.size()) {
    const std::size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    ++where.line;
    table.read(std::string_view(text).substr(start, end - start), where);
    start = end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
  }
  std::vector<Vec3> points = table.takePoints();
  if (points.empty()) {
    throw InputError({file.string()}, "this file holds no points",
                     {"give one point a line, as x,y,z"});
  }
  return points;
}

}  // namespace spindrift
