#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "core/errors.hpp"
#include "core/number_rows.hpp"
#include "expression/instruction.hpp"

namespace spindrift {

/// Columns of numbers as functions of one or two others, for formulas to call.
class Table {
 public:
  static constexpr std::size_t mostRows = 100000;

  /// `arguments` are columns. The rows may come in any order. Throws InputError if two of them
  /// contradict each other, or if they span no line or area.
  Table(NumberRows rows, std::vector<std::size_t> arguments);

  int argumentCount() const { return static_cast<int>(arguments_.size()); }

  /// The columns that are not arguments, by name.
  std::map<std::string, std::size_t> functions() const;

  /// The instruction that interpolates in a column, and then its data.
  std::vector<Instruction> lookup(std::size_t column) const;
  bool wasLookedUp() const { return lookedUp_; }

 private:
  using Corners = std::array<Index, 3>;

  double argument(Index row, int which) const { return rows_.at(row, arguments_[which]); }
  template <class KeyOf>
  void sortRows(const KeyOf& keyOf);
  void spanSurface();
  void appendNode(std::vector<Corners>::iterator first, std::vector<Corners>::iterator last,
                  std::size_t column, std::vector<Instruction>& data) const;

  NumberRows rows_;
  std::vector<std::size_t> arguments_;
  std::vector<Index> order_;  // The distinct rows, by rising argument.
  std::vector<Corners> triangles_;
  mutable bool lookedUp_ = false;
};

using Tables = std::map<std::string, Table, std::less<>>;

}  // namespace spindrift
