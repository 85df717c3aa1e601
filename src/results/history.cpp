#include "results/history.hpp"

#include <algorithm>
#include <limits>

namespace spindrift {
namespace {

// Zero for integers.
template <class T>
constexpr T absent = std::numeric_limits<T>::quiet_NaN();

template <class T>
void setRow(std::vector<T>& column, std::size_t row, T value) {
  column.resize(row, absent<T>);
  column.push_back(value);
}

}  // namespace

void History::addColumns(const HistoryRow& like) {
  for (const auto& entry : like.residuals) reals_.try_emplace("residuals/" + entry.first);
  for (const auto& entry : like.iterations) counts_.try_emplace("iterations/" + entry.first);
  fillColumns();
}

void History::append(const HistoryRow& row) {
  setRow(reals_["time"], size(), row.time);
  setRow(reals_["courant"], size(), row.courant);
  setRow(reals_["continuity"], size(), row.continuity);
  for (const auto& [key, value] : row.residuals) setRow(reals_["residuals/" + key], size(), value);
  for (const auto& [key, n] : row.iterations) setRow(counts_["iterations/" + key], size(), n);
  steps_.push_back(row.step);
  fillColumns();
}

std::map<std::string, double> History::lastResiduals() const {
  const std::string prefix = "residuals/";
  std::map<std::string, double> residuals;
  for (const auto& [name, column] : reals_) {
    if (name.rfind(prefix, 0) == 0 && size() > 0)
      residuals[name.substr(prefix.size())] = column.back();
  }
  return residuals;
}

void History::read(const Hdf5File& file, const std::string& group, std::int64_t lastStep) {
  const auto steps = file.read<std::int64_t>(group + "step");
  if (!std::is_sorted(steps.begin(), steps.end())) throw file.damaged("its steps are out of order");
  const auto rowAfter = [&](std::int64_t step) {
    return std::upper_bound(steps.begin(), steps.end(), step) - steps.begin();
  };
  const std::ptrdiff_t last = rowAfter(lastStep);
  const std::ptrdiff_t first = steps_.empty() ? 0 : std::min(rowAfter(steps_.back()), last);

  const auto readColumn = [&](auto& columns, const std::string& name) {
    auto& column = columns[name];
    using T = typename std::decay_t<decltype(column)>::value_type;
    const auto values = file.read<T>(group + name);
    if (values.size() != steps.size()) throw file.damaged("'" + name + "' has not one row a step");
    column.resize(size(), absent<T>);
    column.insert(column.end(), values.begin() + first, values.begin() + last);
  };
  for (const char* name : {"time", "courant", "continuity"}) readColumn(reals_, name);
  for (const auto& key : file.datasets(group + "residuals")) readColumn(reals_, "residuals/" + key);
  for (const auto& key : file.datasets(group + "iterations")) {
    readColumn(counts_, "iterations/" + key);
  }
  steps_.insert(steps_.end(), steps.begin() + first, steps.begin() + last);
  fillColumns();
}

void History::write(Hdf5File& file, const std::string& group, std::size_t firstRow) const {
  for (const char* name : {"residuals", "iterations", "monitors"}) file.createGroup(group + name);
  const auto writeColumn = [&](const std::string& name, const auto& column) {
    const auto first = column.begin() + static_cast<std::ptrdiff_t>(firstRow);
    file.write(group + name, std::vector(first, column.end()));
  };
  writeColumn("step", steps_);
  for (const auto& [name, column] : reals_) writeColumn(name, column);
  for (const auto& [name, column] : counts_) writeColumn(name, column);
}

void History::fillColumns() {
  for (auto& [name, column] : reals_) column.resize(size(), absent<double>);
  for (auto& [name, column] : counts_) column.resize(size(), absent<std::int32_t>);
}

}  // namespace spindrift
