#include "dictionary/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "dictionary/arithmetic.hpp"
#include "dictionary/includes.hpp"
#include "dictionary/scopes.hpp"
#include "io/foam_file.hpp"

namespace spindrift::foam {
namespace {

namespace fs = std::filesystem;
using Kind = Item::Kind;

constexpr int endOfFile = FoamTokeniser::endOfFile;

// What these cost, in items, beside the time that an item takes.
constexpr std::size_t costOfFile = 200;
constexpr std::size_t costOfPattern = 500;

const std::map<std::string, int> fieldWidths = {{"List<label>", 1},
                                                {"List<scalar>", 1},
                                                {"List<vector>", 3},
                                                {"List<tensor>", 9},
                                                {"List<symmTensor>", 6}};
const std::map<std::string, Repeat> inputModes = {
    {"merge", Repeat::Merge},  {"default", Repeat::Merge}, {"overwrite", Repeat::Overwrite},
    {"protect", Repeat::Keep}, {"warn", Repeat::Keep},     {"error", Repeat::Refuse}};

Item codeFault(const Place& place) {
  return Item::fault(place, "code inside a case is not supported, and is never run",
                     {"for a number, write #eval{ 2*$radius }",
                      "for a field, give a formula: --set 'initial.U=[\"6*y*(1 - y)\", 0, 0]'",
                      "for a mesh, run blockMesh first: its polyMesh is then used"});
}

/// What all the files that make up one dictionary share.
struct Reading {
  CaseReader& reader;
  BinaryWidths widths;
  Scopes scopes;
  std::vector<fs::path> includers = {};
  Repeat mode = Repeat::Merge;
  bool widthsWereAssumed = false;
};

class FileParser {
 public:
  FileParser(Reading& reading, InputFile input, int firstLine = 1)
      : reading_(reading),
        scopes_(reading.scopes),
        name_(std::make_shared<std::string>(input.name())),
        file_(FoamTokeniser(std::move(input), firstLine), reading.widths),
        tokens_(file_.tokens()) {
    reading.widthsWereAssumed = reading.widthsWereAssumed || file_.widthsAreAssumed();
  }

  /// Into the innermost scope.
  void readEntries(int closing = endOfFile) {
    const Place start = here();
    const Scopes::Level level(scopes_, start);
    for (file_.skipSemicolons(); tokens_.peek() != closing; file_.skipSemicolons()) {
      if (tokens_.peek() == endOfFile) failUnclosed(start, closing);
      readEntry(reading_.mode);
    }
    if (closing != endOfFile) return tokens_.expect('}');
    if (openConditions_ > 0) tokens_.fail("an #if has no #endif");
  }

  Items readItems(int closing = endOfFile) {
    const Place start = here();
    const Scopes::Level level(scopes_, start);
    Items items;
    while (tokens_.peek() != closing) {
      if (tokens_.peek() == endOfFile) failUnclosed(start, closing);
      if (tokens_.accept(';')) continue;
      if (closing == ';' && tokens_.peek() == '}') failUnclosed(start, closing);
      appendItem(items);
    }
    if (closing != endOfFile) tokens_.next();
    return items;
  }

 private:
  Place here() const { return {name_, tokens_.line()}; }

  [[noreturn]] void failUnclosed(const Place& start, int closing) const {
    throw InputError(start, fmt::format("there is no closing '{:c}' for what starts here", closing),
                     {tokens_.peek() == endOfFile
                          ? "the file ends first: it may be truncated"
                          : fmt::format("line {} closes a bracket first", tokens_.line())});
  }

  Item readToken(std::string_view expected) {
    const int next = tokens_.peek();
    if (next == endOfFile ||
        std::string_view("(){}[];").find(static_cast<char>(next)) != std::string_view::npos) {
      tokens_.failExpecting(expected);
    }
    const Token token = tokens_.next();
    Item item{token.kind == TokenKind::String ? Kind::String : Kind::Word,
              {name_, token.line},
              token.text};
    scopes_.charge(1 + item.text.size() / 64, item.place);
    if (token.kind == TokenKind::Number && std::isfinite(token.number)) {
      item.kind = Kind::Number;
      item.number = token.number;
    }
    if (item.is(Kind::Word) && !item.text.empty() && item.text.back() == '$' &&
        tokens_.adjoins("{")) {
      item.text += "{" + tokens_.readEnclosed("{", "}") + "}";
    }
    return item;
  }

  static bool startsWith(const Item& item, std::string_view prefix) {
    return item.is(Kind::Word) && item.text.rfind(prefix, 0) == 0;
  }

  Key keyOf(const Item& name) {
    Key key(name);
    if (key.isPattern()) scopes_.charge(costOfPattern, name.place);
    return key;
  }

  Item readDictionary(const std::string& name, const Place& place) {
    scopes_.open(name, place);
    readEntries('}');
    return scopes_.close();
  }

  void readEntry(Repeat repeat) {
    Item name = readToken("a keyword");
    if (startsWith(name, "#")) return readDirective(name);
    if (startsWith(name, "$")) {
      const Items found = expandMacro(name);
      if (found.size() != 1 || !found[0].isName()) return splice(found, name);
      name = {found[0].kind, name.place, found[0].text};
    }
    Entry entry{keyOf(name), name.place, {}};
    if (tokens_.accept('{')) {
      entry.items = {readDictionary(name.text, name.place)};
    } else {
      entry.items = readItems(';');
    }
    scopes_.add(std::move(entry), repeat);
  }

  void splice(const Items& found, const Item& macro) {
    if (found.size() == 1 && found[0].is(Kind::Dictionary))
      return scopes_.splice(found[0], reading_.mode);
    if (tokens_.accept('{')) readDictionary("", macro.place);
    const bool faulty = !found.empty() && found[0].is(Kind::Fault);
    scopes_.innermost().setFault(
        faulty ? found[0]
               : Item::fault(macro.place,
                             "this macro stands in place of entries, but is no dictionary"));
  }

  void appendItem(Items& items) {
    tokens_.peek();
    const Place place = here();
    if (tokens_.accept('{')) {
      return items.push_back(
          readDictionary(items.empty() ? "the entry" : items.back().text, place));
    }
    if (const bool isList = tokens_.accept('('); isList || tokens_.accept('[')) {
      scopes_.charge(1, place);
      return items.push_back(
          {isList ? Kind::List : Kind::Units, place, "", 0, readItems(isList ? ')' : ']')});
    }
    Item item = readToken("a value");
    Items found;
    if (startsWith(item, "#")) {
      found = readValueDirective(item);
    } else if (startsWith(item, "$") || startsWith(item, "-$")) {
      found = expandMacro(item);
    } else {
      if (const auto width = fieldWidths.find(item.text);
          item.is(Kind::Word) && width != fieldWidths.end()) {
        item.kind = Kind::Field;
        item.field = std::make_shared<NumberList>(file_.readNumbers(
            width->second, item.text == "List<label>", reading_.reader.keepsFields));
      }
      return items.push_back(std::move(item));
    }
    std::move(found.begin(), found.end(), std::back_inserter(items));
  }

  Item readOneItem(const Item& directive) {
    const Scopes::Level level(scopes_, directive.place);
    Items items;
    appendItem(items);
    if (items.size() != 1)
      throw InputError(directive.place, directive.text + " needs one value after it");
    return items[0];
  }

  Item calculated(const std::string& text, const Place& place, Division division) {
    scopes_.charge(text.size() / 4, place);
    return calculate(text, place, division,
                     [&](const std::string& name) { return scopes_.expand(name, place); });
  }

  // $a, ${a}, -$a, or ${{ arithmetic }}
  Items expandMacro(const Item& macro) {
    std::string name = macro.text.substr(1);
    const auto unwrap = [&name] {
      const bool braced = name.size() >= 2 && name.front() == '{' && name.back() == '}';
      if (braced) name = name.substr(1, name.size() - 2);
      return braced;
    };
    if (macro.text[0] == '-')
      return {calculated("-${" + name.substr(1) + "}", macro.place, Division::Real)};
    if (!unwrap()) return scopes_.expand(name, macro.place);
    if (unwrap()) return {calculated(name, macro.place, Division::Real)};
    return scopes_.expand(name, macro.place);
  }

  // In quotes, in { } or in #{ #}.
  std::string readBody() {
    if (tokens_.comesNext("#{")) return tokens_.readEnclosed("#{", "#}");
    return tokens_.comesNext("{") ? tokens_.readEnclosed("{", "}")
                                  : readToken("an expression").text;
  }

  Items readValueDirective(const Item& directive) {
    const std::string& name = directive.text;
    const Place& place = directive.place;
    if (readCondition(directive)) return {};
    if (name == "#eval" || name == "#calc") {
      return {calculated(readBody(), place, name == "#calc" ? Division::AsInCpp : Division::Real)};
    }
    if (name == "#neg") {
      Items operand = {readOneItem(directive)};
      return {calculate("-$a", place, Division::Real,
                        [&](const std::string& /*name*/) { return operand; })};
    }
    if (name == "#word") return {{Kind::Word, place, scopes_.expandWithin(readBody(), place)}};
    Items found;
    if (readInclude(
            directive, [&](FileParser& included) { found = included.readItems(); }, found))
      return found;
    if (name == "#" && tokens_.adjoins("{")) {
      tokens_.readEnclosed("", "#}");
      return {codeFault(place)};
    }
    if (name == "#codeStream" || name == "#codeBlock" || name == "#stream") {
      if (tokens_.accept('{')) readDictionary(name, place);
      return {codeFault(place)};
    }
    return {
        Item::fault(place, fmt::format("the directive {} is not supported", name.substr(0, 40)))};
  }

  void readDirective(const Item& directive) {
    const std::string word = directive.text.substr(1);
    if (word == "inputMode") {
      const auto mode = inputModes.find(readToken("a mode").text);
      if (mode == inputModes.end())
        tokens_.fail("#inputMode takes merge, overwrite, protect, warn or error");
      reading_.mode = mode->second;
    } else if (inputModes.count(word) > 0) {
      const Scopes::Level level(scopes_, directive.place);
      readEntry(word == "default" ? Repeat::Keep : inputModes.at(word));
    } else if (word == "remove") {
      const Item given = readOneItem(directive);
      for (const Item& name : given.is(Kind::List) ? given.items : Items{given})
        scopes_.remove(keyOf(name), name.place);
    } else if (word == "message" || word == "calcInclude" || word == "codeInclude") {
      readBody();
    } else if (word == "includeFunc" || word == "includeModel" || word == "includeConstraint") {
      readFunction(directive.place);
    } else {
      Items faults;
      if (!readInclude(
              directive, [](FileParser& included) { included.readEntries(); }, faults)) {
        faults = readValueDirective(directive);
      }
      if (!faults.empty()) splice(faults, directive);
    }
  }

  template <class Read>
  void readFile(const fs::path& path, const Place& place, const Read& read) {
    std::error_code unreadable;  // Opening it will say so.
    const fs::path identity = fs::canonical(path, unreadable);
    std::vector<fs::path>& includers = reading_.includers;
    if (std::find(includers.begin(), includers.end(), identity) != includers.end()) {
      throw InputError(place, fmt::format("'{}' includes itself, directly or through other files",
                                          path.string()));
    }
    InputFile input(path);
    // Reading a long file again and again must also come to an end.
    std::vector<fs::path>& filesRead = reading_.reader.filesRead;
    const bool isNew = std::find(filesRead.begin(), filesRead.end(), identity) == filesRead.end();
    scopes_.charge(costOfFile + (isNew ? 0 : input.sizeOnDisk() / 1000), place);
    if (isNew) filesRead.push_back(identity);
    includers.push_back(identity);
    FileParser included(reading_, std::move(input));
    read(included);
    includers.pop_back();
  }

  template <class Read>
  void readText(const std::string& text, const Place& place, const Read& read) {
    scopes_.charge(costOfFile, place);
    FileParser included(reading_, InputFile(*name_, text), place.line);
    read(included);
  }

  // False if this is another directive.
  template <class Read>
  bool readInclude(const Item& directive, const Read& read, Items& faults) {
    const std::string& word = directive.text;
    const bool optional =
        word == "#sinclude" || word == "#includeIfPresent" || word == "#sincludeEtc";
    const bool installed = word == "#includeEtc" || word == "#sincludeEtc";
    if (word != "#include" && !optional && !installed) return false;
    const std::string written = readToken("a file's name").text;
    std::string name;
    try {
      name = scopes_.expandWithin(written, directive.place);
    } catch (const InputError& error) {
      if (!optional) faults = {Item::fault(directive.place, error.problems().front().message)};
      return true;
    }
    const fs::path path = includedPath(name, *name_, reading_.reader.folder);
    if (const auto entries = installed ? builtInEntries(name) : std::nullopt) {
      readText(*entries, directive.place, read);
    } else if (const auto found = installed ? std::nullopt : findPlainOrGzipped(path)) {
      readFile(*found, directive.place, read);
    } else if (!optional) {
      faults = {
          installed
              ? Item::fault(
                    directive.place,
                    fmt::format("'{}' is a file of OpenFOAM's installation, and is not built in",
                                name),
                    {"copy it into the case, and use #include"})
              : Item::fault(directive.place,
                            fmt::format("the included file '{}' is missing", path.string()))};
    }
    return true;
  }

  // The case's own file of that name, or else just the type, and then the arguments.
  void readFunction(const Place& place) {
    const std::string type =
        tokens_.comesNext("\"") ? readToken("").text : tokens_.readIdentifier();
    const std::string arguments = tokens_.comesNext("(") ? tokens_.readEnclosed("(", ")") : "";
    if (type.empty()) tokens_.failExpecting("a function's name");
    std::string name = arguments.empty() ? type : type + "(" + arguments + ")";
    name.erase(
        std::remove_if(name.begin(), name.end(), [](char c) { return c <= ' ' || c == '/'; }),
        name.end());

    const auto read = [](FileParser& included) { included.readEntries(); };
    scopes_.open(name, place);
    if (const auto file = findPlainOrGzipped(reading_.reader.folder / "system" / type)) {
      readFile(*file, place, read);
      const Entry* wrapped = scopes_.innermost().findSoFar(type, false);
      if (wrapped != nullptr && wrapped->isDictionary())
        scopes_.splice(Item(wrapped->items[0]), Repeat::Merge);
    }
    scopes_.add({Key({Kind::Word, place, "type"}), place, {{Kind::Word, place, type}}},
                Repeat::Keep);
    readText(argumentsAsEntries(arguments), place, read);
    if (const Entry* given = scopes_.innermost().findSoFar("funcName", false)) name = given->word();
    scopes_.add({Key({Kind::Word, place, name}), place, {scopes_.close()}}, Repeat::Overwrite);
  }

  bool holds(const Item& directive) {
    const Items first = {readOneItem(directive)};
    if (directive.text != "#ifeq" && directive.text != "#ifEq") {
      return Values(first, directive.place, directive.text).flag();
    }
    const Item second = readOneItem(directive);
    if (first[0].is(Kind::Number) && second.is(Kind::Number))
      return first[0].number == second.number;
    return !first[0].is(Kind::Fault) && !second.is(Kind::Fault) && first[0].text == second.text;
  }

  static bool opensCondition(const std::string& word) {
    return word == "#if" || word == "#ifeq" || word == "#ifEq";
  }

  // To the branch that holds if one is `wanted`, or else to the end.
  void skipBranches(const Place& start, bool wanted) {
    for (int depth = 0;;) {
      if (tokens_.comesNext("#{")) tokens_.readEnclosed("#{", "#}");
      const Token token = tokens_.next();
      if (token.kind == TokenKind::End) throw InputError(start, "this has no #endif");
      if (token.kind != TokenKind::Word) continue;
      if (opensCondition(token.text)) ++depth;
      if (token.text == "#endif" && depth-- == 0) break;
      if (depth > 0 || !wanted) continue;
      if (token.text == "#else" ||
          (token.text == "#elif" && holds({Kind::Word, here(), token.text})))
        return;
    }
    --openConditions_;
  }

  // False if this is another directive.
  bool readCondition(const Item& directive) {
    const std::string& word = directive.text;
    if (opensCondition(word)) {
      ++openConditions_;
      if (!holds(directive)) skipBranches(directive.place, true);
      return true;
    }
    if (word != "#else" && word != "#elif" && word != "#endif") return false;
    if (openConditions_ == 0) throw InputError(directive.place, word + " has no #if before it");
    if (word == "#endif") {
      --openConditions_;
    } else {
      skipBranches(directive.place, false);
    }
    return true;
  }

  Reading& reading_;
  Scopes& scopes_;
  std::shared_ptr<const std::string> name_;
  FoamFile file_;
  FoamTokeniser& tokens_;
  int openConditions_ = 0;
};

// A binary file that does not state its widths has the ones with which its lists end where they
// should.
template <class Open, class Read>
auto readWhole(CaseReader& reader, const fs::path& path, const Open& open, const Read& read) {
  const auto attempt = [&](Reading& reading) {
    std::error_code none;
    reading.includers = {fs::canonical(path, none)};
    reading.scopes.open(path.filename(), {std::make_shared<std::string>(path), 0});
    FileParser parser(reading, open());
    return read(parser, reading.scopes);
  };
  Reading usual{reader, {}, Scopes(reader.folder)};
  try {
    return attempt(usual);
  } catch (const InputError& failure) {
    if (!usual.widthsWereAssumed) throw;
    try {
      Reading narrow{reader, {4, 4}, Scopes(reader.folder)};
      return attempt(narrow);
    } catch (const InputError&) {
      throw InputError(failure.problems());
    }
  }
}

Dictionary readTop(FileParser& parser, Scopes& scopes) {
  parser.readEntries();
  return std::move(scopes.innermost());
}

}  // namespace

Dictionary CaseReader::dictionary(const fs::path& file) {
  const fs::path found = filesRead.emplace_back(findPlainOrGzipped(file).value_or(file));
  return readWhole(
      *this, found, [&] { return InputFile(found); }, readTop);
}

Items CaseReader::items(const fs::path& file) {
  const fs::path found = filesRead.emplace_back(findPlainOrGzipped(file).value_or(file));
  return readWhole(
      *this, found, [&] { return InputFile(found); },
      [](FileParser& parser, Scopes& /*scopes*/) { return parser.readItems(); });
}

Dictionary CaseReader::parse(const std::string& text) {
  return readWhole(
      *this, folder / "text", [&] { return InputFile(folder / "text", text); }, readTop);
}

}  // namespace spindrift::foam
