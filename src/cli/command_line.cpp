#include "cli/command_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <charconv>
#include <cmath>
#include <memory>
#include <new>
#include <utility>

#include "cli/commands.hpp"
#include "cli/plot_command.hpp"
#include "cli/sample_command.hpp"

namespace spindrift {
namespace {

enum ExitStatus { Done = 0, Failed = 1, BadInput = 2, Diverged = 3 };

// An unset shell variable leaves an empty argument, which must not pass for "use the default".
CLI::Option* addText(CLI::App& command, const std::string& name, const std::string& help,
                     const std::function<void(const std::string&)>& store) {
  return command.add_option_function<std::string>(
      name,
      [name, store](const std::string& text) {
        if (text.empty()) throw CLI::ValidationError(name, "is empty");
        store(text);
      },
      help);
}

template <class Text>
CLI::Option* addValue(CLI::App& command, const std::string& name, const char* type, Text& value,
                      const std::string& help) {
  return addText(command, name, help, [&value](const std::string& text) { value = text; })
      ->type_name(type);
}

// CLI11's own conversion reads 010 as octal, and lets nan through.
template <class Number, class Target>
CLI::Option* addNumber(CLI::App& command, const std::string& name, Target& value,
                       const std::string& help) {
  static constexpr bool isCount = std::is_integral_v<Number>;
  const auto store = [name, &value](const std::string& text) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || *end != '\0' || !std::isfinite(number) || (isCount && number < 0)) {
      const std::string wanted =
          isCount ? fmt::format("a whole number from 0 to {}", std::numeric_limits<Number>::max())
                  : "a finite number";
      throw CLI::ValidationError(name, fmt::format("expected {}, found '{}'", wanted, text));
    }
    value = number;
  };
  return addText(command, name, help, store)->type_name(isCount ? "N" : "T");
}

void addCase(CLI::App& command, CaseOptions& input) {
  addValue(command, "CASE", "", input.path, "A YAML file, or a folder holding case.yaml")
      ->required();
  command.add_option("--set", input.overrides, "Override one key, such as solver.time.end=10")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void defineRun(CLI::App& command) {
  const auto input = std::make_shared<CaseOptions>();
  const auto options = std::make_shared<RunOptions>();
  options->started = std::chrono::steady_clock::now();
  addCase(command, *input);
  addValue(command, "--output", "DIR", options->output,
           "Where results go [results/ beside the case]");
  addNumber<std::int64_t>(command, "--steps", options->steps,
                          "Stop after N steps and write that state");
  CLI::Option* restart = command.add_flag("--restart", "Continue from the newest complete state");
  CLI::Option* overwrite = command.add_flag("--overwrite", "Replace earlier results");
  restart->excludes(overwrite)->disable_flag_override();
  overwrite->disable_flag_override();
  addValue(command, "--profile", "FILE", options->profile, "Write each kernel's time, as JSON");
  command.callback([=] {
    if (*restart) options->mode = OpenMode::Restart;
    if (*overwrite) options->mode = OpenMode::Overwrite;
    runCommand(*input, *options);
  });
}

void defineCheck(CLI::App& command) {
  const auto input = std::make_shared<CaseOptions>();
  addCase(command, *input);
  command.callback([=] { checkCommand(*input); });
}

void defineNew(CLI::App& command) {
  const auto name = std::make_shared<std::string>();
  const auto folder = std::make_shared<std::filesystem::path>();
  addValue(command, "TEMPLATE", "", *name,
           fmt::format("One of {}", fmt::join(templateNames(), ", ")))
      ->required();
  addValue(command, "DIR", "", *folder, "The folder that gets case.yaml")->required();
  command.callback([=] { newCommand(*name, *folder); });
}

void defineMesh(CLI::App& command) {
  const auto input = std::make_shared<CaseOptions>();
  const auto output = std::make_shared<std::filesystem::path>();
  addCase(command, *input);
  addValue(command, "--output", "PATH", *output, "A .h5 file, or else a polyMesh folder")
      ->required();
  const CLI::Option* overwrite =
      command.add_flag("--overwrite", "Replace a mesh that is there")->disable_flag_override();
  command.callback([=] { meshCommand(*input, *output, !overwrite->empty()); });
}

template <class Options>
std::shared_ptr<Options> addResults(CLI::App& command) {
  auto options = std::make_shared<Options>();
  addValue(command, "RESULTS", "", options->results, "A results folder")->required();
  addNumber<double>(command, "--time", options->time, "The time of the state [the last]");
  return options;
}

void defineSample(CLI::App& command) {
  const auto options = addResults<SampleOptions>(command);
  addValue(command, "--field", "NAME", options->field, "The field, such as U or p")->required();
  addValue(command, "--points", "FILE.csv", options->points, "Sample at these points");
  // As one value of two parts, both are taken even if they look like options.
  using Ends = std::pair<std::string, std::string>;
  const auto storeLine = [=](const Ends& ends) { options->line = {ends.first, ends.second}; };
  CLI::Option* line =
      command.add_option_function<Ends>("--line", storeLine, "Sample from A to B, each as x,y,z");
  line->type_name("A B");
  addNumber<int>(command, "--count", options->count, "The number of points on the line")
      ->needs(line);
  addValue(command, "--patch", "NAME", options->patch, "Sample on the faces of this patch");
  addValue(command, "--output", "FILE.csv", options->output, "Where the table goes [stdout]");
  command.callback([=] { sampleCommand(*options); });
}

void definePlot(CLI::App& command) {
  const auto options = addResults<PlotOptions>(command);
  addValue(command, "--output", "FILE.png", options->output, "Where the picture goes");
  addValue(command, "--field", "NAME", options->field, "The field to draw");
  addValue(command, "--slice", "PLANE", options->slice,
           "The plane through a 3D case, such as z=0.5");
  command.callback([=] { plotCommand(*options); });
}

// CLI11 would only say that a command is required.
void checkCommandName(const CLI::App& app, const std::string& word) {
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  if (names.empty() || word.rfind('-', 0) == 0) return;
  if (std::find(names.begin(), names.end(), word) != names.end()) return;
  const bool later = word == "import" || word == "export";
  Problem problem{{},
                  later ? fmt::format("the command '{}' is not in this release", word)
                        : fmt::format("unknown command '{}'", word)};
  throw InputError({problem.choices(word, "commands", names)});
}

int fail(ExitStatus status, const std::string& message) {
  std::fflush(stdout);
  std::fputs((message + '\n').c_str(), stderr);
  return status;
}

int parseAndRun(CLI::App& app, int argc, const char* const* argv) {
  try {
    if (argc > 1) checkCommandName(app, argv[1]);
    app.parse(argc, argv);
    return Done;
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    return fail(BadInput, fmt::format("error: {}\n\n{}", error.what(), app.help()));
  } catch (const InputError& error) {
    return fail(BadInput, error.what());
  } catch (const DivergenceError& error) {
    return fail(Diverged, fmt::format("error: {}", error.what()));
  } catch (const std::bad_alloc&) {
    return fail(Failed,
                "error: out of memory\n  use fewer cells; spindrift check shows what a case needs");
  } catch (const std::exception& error) {
    return fail(Failed, fmt::format("error: {}", error.what()));
  }
}

int execute(CLI::App& app, int argc, const char* const* argv) {
  app.set_version_flag(
      "--version",
      [] { return fmt::format("Spindrift {}\n{}", SPINDRIFT_VERSION, describeBuild()); },
      "Print the version and the back end");
  const int status = parseAndRun(app, argc, argv);
  if (status == Done && (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)) {
    return fail(Failed, "error: cannot write to standard output");
  }
  return status;
}

}  // namespace

int spindriftMain(int argc, const char* const* argv) {
  CLI::App app("Incompressible flow on polyhedral meshes", "spindrift");
  app.require_subcommand(1);
  defineRun(*app.add_subcommand("run", "Solve a case"));
  defineCheck(
      *app.add_subcommand("check", "List every problem of a case, and the memory it needs"));
  defineNew(*app.add_subcommand("new", "Write a commented case to start from"));
  defineMesh(*app.add_subcommand("mesh", "Build or convert a case's mesh"));
  defineSample(
      *app.add_subcommand("sample", "Tabulate a field at points, on a line or on a patch"));
  definePlot(*app.add_subcommand("plot", "Draw the residuals and a field"));
  return execute(app, argc, argv);
}

int solverMain(const char* name, const char* description, int argc, const char* const* argv) {
  CLI::App app(description, name);
  defineRun(app);
  return execute(app, argc, argv);
}

}  // namespace spindrift
