#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "core/errors.hpp"

namespace spindrift {

/// Counts the points, faces or cells that fail one check, and remembers the first few.
class Offenders {
 public:
  /// `noun` is "point", "face" or "cell".
  explicit Offenders(std::string_view noun) : noun_(noun) {}

  void add(Index index) {
    if (++count_ <= listed) first_.push_back(index);
  }

  /// If there are any, adds "`fault`: N cells", then "cell I `detail(I)`" for the first few, then
  /// the remedy.
  template <class Detail>
  void report(std::vector<Problem>& problems, const Location& source, std::string_view fault,
              Detail detail, std::string_view remedy = {}) const {
    if (count_ == 0) return;
    Problem problem{source,
                    fmt::format("{}: {} {}{}", fault, count_, noun_, count_ > 1 ? "s" : "")};
    for (const Index index : first_) {
      problem.hints.push_back(fmt::format("{} {} {}", noun_, index, detail(index)));
    }
    if (!remedy.empty()) problem.hints.emplace_back(remedy);
    problems.push_back(std::move(problem));
  }

 private:
  static constexpr Index listed = 3;

  std::string_view noun_;
  Index count_ = 0;
  std::vector<Index> first_;
};

}  // namespace spindrift
