#include "dictionary/arithmetic.hpp"

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <cmath>
#include <map>
#include <utility>

#include "dictionary/values.hpp"

namespace spindrift::foam {
namespace {

constexpr int maxDepth = 100;

struct Operand {
  Vec3 value;
  bool isVector = false;
  bool isWhole = false;
};

Operand real(double value) { return {{value, 0, 0}}; }
Operand truth(bool value) { return {{value ? 1.0 : 0.0, 0, 0}, false, true}; }
Operand written(double value, std::string_view text) {
  return {{value, 0, 0}, false, text.find_first_of(".eE") == std::string_view::npos};
}

// clang-format off
const std::map<std::string, double (*)(double)> functionsOfOne = {
    {"sin", ::sin}, {"cos", ::cos}, {"tan", ::tan}, {"asin", ::asin}, {"acos", ::acos}, {"atan", ::atan},
    {"sinh", ::sinh}, {"cosh", ::cosh}, {"tanh", ::tanh}, {"exp", ::exp}, {"log", ::log},
    {"log10", ::log10}, {"sqrt", ::sqrt}, {"cbrt", ::cbrt}, {"floor", ::floor}, {"ceil", ::ceil},
    {"round", ::round}, {"abs", ::fabs}, {"fabs", ::fabs}, {"mag", ::fabs},
    {"label", ::trunc}, {"int", ::trunc},
    {"scalar", [](double x) { return x; }},
    {"double", [](double x) { return x; }},
    {"sqr", [](double x) { return x * x; }},
    {"magSqr", [](double x) { return x * x; }},
    {"pow3", [](double x) { return x * x * x; }},
    {"pow4", [](double x) { return x * x * x * x; }},
    {"sign", [](double x) { return x >= 0 ? 1.0 : -1.0; }},
    {"pos", [](double x) { return x > 0 ? 1.0 : 0.0; }},
    {"neg", [](double x) { return x < 0 ? 1.0 : 0.0; }},
    {"degToRad", [](double x) { return x * (M_PI / 180); }},
    {"radToDeg", [](double x) { return x * (180 / M_PI); }},
    {"rpmToRads", [](double x) { return x * (M_PI / 30); }}};
const std::map<std::string, double (*)(double, double)> functionsOfTwo = {
    {"pow", ::pow}, {"atan2", ::atan2}, {"hypot", ::hypot}, {"min", ::fmin}, {"max", ::fmax}};
const std::map<std::string, double> constants = {
    {"pi", M_PI}, {"M_PI", M_PI}, {"twoPi", 2 * M_PI}, {"piByTwo", M_PI / 2},
    {"degToRad", M_PI / 180}, {"radToDeg", 180 / M_PI}, {"true", 1}, {"false", 0}};
// clang-format on

// From the loosest to the tightest.
const std::vector<Names> operators = {
    {"||"}, {"&&"}, {"==", "!="}, {"<=", ">=", "<", ">"}, {"+", "-"}, {"*", "/", "%", "&", "^"}};

class Calculator {
 public:
  Calculator(std::string_view text, const Place& place, Division division,
             const std::function<Items(const std::string&)>& expand)
      : rest_(text), place_(place), division_(division), expand_(expand) {}

  Item result() {
    const Operand found = choice();
    accept(";");
    if (skipSpace(); !rest_.empty()) fail("expected an operator");
    if (!std::isfinite(found.value[0] + found.value[1] + found.value[2]))
      fail("the result is not finite");
    return found.isVector ? Item::ofVector(found.value, place_)
                          : Item::ofNumber(found.value[0], place_);
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    const std::string_view near =
        rest_.substr(0, std::min<std::size_t>(rest_.find_first_of("\r\n"), 20));
    throw InputError(
        place_,
        fmt::format("cannot calculate this: {}{}", cause,
                    near.empty() ? "" : fmt::format(", before '{}'", near)),
        {"only arithmetic on numbers and vectors is evaluated, and code is never run"});
  }

  void skipSpace() {
    for (;;) {
      rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n\\"), rest_.size()));
      const bool toLineEnd = rest_.substr(0, 2) == "//";
      if (!toLineEnd && rest_.substr(0, 2) != "/*") return;
      takeThrough(toLineEnd ? "\n" : "*/");
    }
  }

  std::string takeThrough(std::string_view closing) {
    const std::size_t end = std::min(rest_.find(closing), rest_.size());
    std::string taken(rest_.substr(0, end));
    rest_.remove_prefix(std::min(end + closing.size(), rest_.size()));
    return taken;
  }

  bool accept(std::string_view symbol) {
    skipSpace();
    if (rest_.substr(0, symbol.size()) != symbol || (symbol == "&" && rest_.substr(0, 2) == "&&"))
      return false;
    rest_.remove_prefix(symbol.size());
    return true;
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) fail(fmt::format("expected '{}'", symbol));
  }

  std::string takeName(std::string_view alsoAllowed) {
    std::size_t size = 0;
    while (size < rest_.size() && (std::isalnum(static_cast<unsigned char>(rest_[size])) != 0 ||
                                   alsoAllowed.find(rest_[size]) != std::string_view::npos)) {
      ++size;
    }
    std::string name(rest_.substr(0, size));
    rest_.remove_prefix(size);
    return name;
  }

  double scalar(const Operand& operand) const {
    if (operand.isVector) fail("a vector stands where a number should");
    return operand.value[0];
  }

  Operand choice() {
    if (++depth_ > maxDepth) fail(fmt::format("it is nested more than {} deep", maxDepth));
    Operand found = binary(0);
    if (accept("?")) {
      const Operand yes = choice();
      expect(":");
      const Operand no = choice();
      found = scalar(found) != 0 ? yes : no;
    }
    --depth_;
    return found;
  }

  Operand binary(std::size_t level) {
    if (level == operators.size()) return unary();
    Operand left = binary(level + 1);
    for (auto symbol = operators[level].begin(); symbol != operators[level].end();) {
      if (accept(*symbol)) {
        left = combine(left, *symbol, binary(level + 1));
        symbol = operators[level].begin();
      } else {
        ++symbol;
      }
    }
    return left;
  }

  Operand combine(const Operand& a, const std::string& symbol, const Operand& b) const {
    const bool whole = a.isWhole && b.isWhole;
    if (a.isVector == b.isVector && (symbol == "+" || symbol == "-")) {
      return {symbol == "+" ? a.value + b.value : a.value - b.value, a.isVector, whole};
    }
    if (symbol == "&" || symbol == "^") {
      if (!a.isVector || !b.isVector) fail(symbol + " takes two vectors, and a power is pow(a, b)");
      return symbol == "&" ? real(dot(a.value, b.value)) : Operand{cross(a.value, b.value), true};
    }
    if (symbol == "*" && b.isVector) return {scalar(a) * b.value, true};
    const double y = scalar(b);
    if (symbol == "*") return {y * a.value, a.isVector, whole};
    if (symbol == "/" && a.isVector) return {a.value / y, true};
    const double x = scalar(a);
    if (symbol == "/") {
      return whole && division_ == Division::AsInCpp
                 ? Operand{{std::trunc(x / y), 0, 0}, false, true}
                 : real(x / y);
    }
    if (symbol == "%") return {{std::fmod(x, y), 0, 0}, false, whole};
    if (symbol == "||") return truth(x != 0 || y != 0);
    if (symbol == "&&") return truth(x != 0 && y != 0);
    if (symbol == "!=") return truth(x != y);
    return truth((symbol[0] == '<' && x < y) || (symbol[0] == '>' && x > y) ||
                 (symbol.back() == '=' && x == y));
  }

  Operand unary() {
    const bool negated = accept("!");
    double sign = 1;
    for (bool minus = false; (minus = accept("-")) || accept("+");) sign = minus ? -sign : sign;
    Operand found = primary();
    for (int c = 0; c < 3 && found.isVector; ++c) {
      if (accept(fmt::format(".{}()", "xyz"[c])) || accept(fmt::format("[{}]", c)))
        found = real(found.value[c]);
    }
    found.value = sign * found.value;
    return negated ? truth(scalar(found) == 0) : found;
  }

  Operand primary() {
    if (accept("$")) return macro();
    if (accept("(")) {
      const Operand inner = choice();
      expect(")");
      return inner;
    }
    double value = 0;
    const auto [last, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc() || std::isalpha(static_cast<unsigned char>(rest_[0])) != 0)
      return call();
    const std::string_view digits = rest_.substr(0, last - rest_.data());
    rest_.remove_prefix(digits.size());
    return written(value, digits);
  }

  // $a, ${a/b}, $[(vector) a] or $<vector>a
  Operand macro() {
    if (accept("<")) takeThrough(">");
    std::string name;
    if (accept("[")) {
      if (accept("(")) takeThrough(")");
      name = takeThrough("]");
    } else {
      const bool scoped =
          !rest_.empty() && std::string_view("/:!.").find(rest_[0]) != std::string_view::npos;
      name = accept("{")   ? takeThrough("}")
             : accept("(") ? takeThrough(")")
                           : takeName(scoped ? "_/:!." : "_");
    }
    const Items items = expand_(name);
    Values values(items, place_, "$" + name);
    if (values.left() > 1 && values.comesName()) values.word();
    if (values.comes(Item::Kind::Units)) values.take(Item::Kind::Units, "");
    if (values.comesName()) return truth(values.flag());
    const std::string text = values.text();
    const Operand found = values.comes(Item::Kind::List) ? Operand{values.vector(), true}
                                                         : written(values.number(), text);
    values.finish();
    return found;
  }

  Operand call() {
    std::string name = takeName("_");
    while (accept("::")) name = takeName("_");
    if (name.empty()) fail("expected a value");
    std::vector<Operand> arguments;
    if (accept("(") && !accept(")")) {
      do {
        arguments.push_back(choice());
      } while (accept(","));
      expect(")");
    }
    const std::size_t count = arguments.size();
    if (count == 0 && constants.count(name) > 0) return real(constants.at(name));
    if (count == 3 && (name == "vector" || name == "point")) {
      return {{scalar(arguments[0]), scalar(arguments[1]), scalar(arguments[2])}, true};
    }
    if (count == 1 && arguments[0].isVector) {
      const Vec3& v = arguments[0].value;
      if (name == "mag" || name == "magSqr") return real(name == "mag" ? norm(v) : dot(v, v));
      if (name == "normalised") return {v / norm(v), true};
    }
    Operand found{};
    if (count == 1 && functionsOfOne.count(name) > 0) {
      found = real(functionsOfOne.at(name)(scalar(arguments[0])));
    } else if (count == 2 && functionsOfTwo.count(name) > 0) {
      found = real(functionsOfTwo.at(name)(scalar(arguments[0]), scalar(arguments[1])));
    } else {
      fail(fmt::format("'{}' is no function of {} arguments", name.substr(0, 40), count));
    }
    const bool keepsType = name == "min" || name == "max" || name == "abs" || name == "mag";
    found.isWhole = name == "label" || name == "int" ||
                    (keepsType && arguments.front().isWhole && arguments.back().isWhole);
    return found;
  }

  std::string_view rest_;
  const Place& place_;
  Division division_;
  const std::function<Items(const std::string&)>& expand_;
  int depth_ = 0;
};

}  // namespace

Item calculate(const std::string& text, const Place& place, Division division,
               const std::function<Items(const std::string&)>& expand) {
  try {
    return Calculator(text, place, division, expand).result();
  } catch (const InputError& error) {
    const Problem& cause = error.problems().front();
    return Item::fault({std::make_shared<std::string>(cause.where.file), cause.where.line},
                       cause.message, cause.hints);
  }
}

}  // namespace spindrift::foam
