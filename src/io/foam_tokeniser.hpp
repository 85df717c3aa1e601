#pragma once

#include <charconv>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/errors.hpp"
#include "io/input_file.hpp"

namespace spindrift {

enum class TokenKind { Word, Number, String, Punctuation, End };

struct Token {
  TokenKind kind = TokenKind::End;
  std::string text;  ///< Of a string: what is between the quotes.
  int line = 0;

  bool is(char mark) const { return kind == TokenKind::Punctuation && text[0] == mark; }
};

/// Splits one of OpenFOAM's files into tokens, passing over white space and comments. It holds a
/// small window on the file, so memory does not grow with the file. Failures throw InputError.
class FoamTokeniser {
 public:
  static constexpr int endOfFile = -1;

  explicit FoamTokeniser(const std::filesystem::path& path);

  /// A word may hold balanced brackets, as in div(phi,U). A number ends at the first bracket.
  Token next();

  /// The first character of the next token, or endOfFile.
  int peek() {
    // The buffer ends in a zero, which stops this loop.
    for (; *cursor_ == ' ' || *cursor_ == '\n'; ++cursor_) line_ += *cursor_ == '\n' ? 1 : 0;
    if (end_ - cursor_ > maxTokenLength && *cursor_ > ' ' && *cursor_ != '/') return *cursor_;
    return skipToToken();
  }

  /// Takes the next token if it is this punctuation mark.
  bool accept(char mark) {
    if (peek() != mark) return false;
    ++cursor_;
    return true;
  }

  void expect(char mark) {
    if (!accept(mark)) failExpecting(std::string{'\'', mark, '\''});
  }

  std::int64_t readInteger() { return readNumber<std::int64_t>("a whole number"); }
  double readScalar() { return readNumber<double>("a number"); }

  /// A word, number or string.
  std::string readName(std::string_view expected);

  /// Raw bytes, from straight after the last token. Returns false if the file ends first.
  bool readBytes(char* into, std::size_t size);

  const InputFile& file() const { return file_; }
  Location where() const { return {file_.name(), line_}; }

  [[noreturn]] void fail(std::string message, std::vector<std::string> hints = {}) const;

  /// Fails with "expected ..., but found" the next token.
  [[noreturn]] void failExpecting(std::string_view expected, std::vector<std::string> hints = {});

 private:
  static constexpr std::ptrdiff_t maxTokenLength = 4096;

  static bool isPunctuation(char c) {
    return c == '(' || c == ')' || c == '{' || c == '}' || c == '[' || c == ']' || c == ';';
  }
  static bool isSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
  static bool startsComment(const char* at) {
    return at[0] == '/' && (at[1] == '/' || at[1] == '*');
  }

  bool endsNumber(const char* at) const {
    return isSpace(*at) || isPunctuation(*at) || startsComment(at) || (at == end_ && exhausted_);
  }

  template <class Number>
  Number readNumber(const char* expected) {
    const char* const first = peek() == '+' ? cursor_ + 1 : cursor_;
    Number value = 0;
    const auto [last, error] = std::from_chars(first, end_, value);
    if (error != std::errc() || !endsNumber(last)) failExpecting(expected);
    cursor_ = last;
    return value;
  }

  /// Brings a whole token into the window, unless the file ends first.
  void refill();
  int skipToToken();
  void skipComment();
  Token readString();
  Token readWordOrNumber();

  InputFile file_;
  std::vector<char> buffer_;
  const char* cursor_;
  const char* end_;
  bool exhausted_ = false;
  int line_ = 1;
};

}  // namespace spindrift
