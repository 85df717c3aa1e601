#include "results/results_writer.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "results/files.hpp"
#include "results/folder.hpp"
#include "results/history.hpp"
#include "results/mesh_file.hpp"
#include "results/paraview_series.hpp"
#include "results/state_file.hpp"
#include "results/text.hpp"

namespace spindrift {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr Clock::duration historyInterval = std::chrono::seconds(3);
/// The run between two rewrites of a long history lasts at least this many times one rewrite.
constexpr int runPerRewrite = 50;
/// Up to this many rows, a rewrite costs no more than the smallest state does.
constexpr std::size_t shortHistory = 10'000;

void checkMode(const ResultsFolder& folder, OpenMode mode) {
  const Location where = {folder.path().string()};
  std::error_code ignored;
  if (fs::exists(folder.path(), ignored) && !fs::is_directory(folder.path(), ignored)) {
    throw InputError(where, "this is a file, and results need a folder",
                     {"name a folder with --output"});
  }
  if (mode == OpenMode::Restart && !folder.holdsResults()) {
    throw InputError(where, "there are no results here to restart from",
                     {"name their folder with --output, or run without --restart"});
  }
  if (const auto foreign = folder.foreignFiles(); !foreign.empty()) {
    throw InputError({foreign.front().string()},
                     "the results would replace this file, which is not part of earlier results",
                     {"move it, or give the results a folder of their own with --output"});
  }
  if (mode == OpenMode::New && folder.holdsResults()) {
    throw InputError(where, "this folder already holds results",
                     {"continue them with --restart, replace them with --overwrite, or choose "
                      "another folder with --output"});
  }
}

}  // namespace

struct ResultsWriter::Files {
  Files(const fs::path& path, OpenMode openMode, const Communicator& communicator)
      : folder(path), mode(openMode), ranks(communicator) {}

  void writeHistory() {
    const Clock::time_point start = Clock::now();
    Hdf5File::create(folder.history(), "history",
                     [&](Hdf5File& file) { history.write(file, "/"); });
    writtenRows = history.size();
    writtenAt = Clock::now();
    rest = runPerRewrite * (writtenAt - start);
  }

  /// Reads this rank's blocks of the newest state, and the history up to it.
  State recover() {
    const Hdf5File file(newest, "state");
    State state = readState(file, *layout);
    if (!ranks.isFirst()) return state;
    if (fs::exists(folder.history())) {
      history.read(Hdf5File(folder.history(), "history"), "/", state.step);
    }
    if (file.has("history")) history.read(file, "/history/", state.step);
    return state;
  }

  // history.h5 marks the folder as ours, so it comes first.
  void claimFolder(const std::string& caseYaml) {
    createFolder(folder.path());
    writeHistory();
    fs::remove(folder.summary());
    folder.removeLeftovers();
    if (mode == OpenMode::Overwrite) folder.removeStates();
    writeFile(folder.caseFile(), std::string(ResultsFolder::caseHeading) + "\n" + caseYaml);
    createFolder(folder.fields());
  }

  template <class Mesh>
  std::optional<double> finishedAt(double end, const Mesh& mesh) const {
    const bool ended = !earlier.empty() && fs::exists(folder.summary());
    const double time = ranks.largest(ended ? earlier.back().time : -HUGE_VAL);
    if (time < end) return std::nullopt;
    requireStoredMesh(mesh, folder.mesh());
    return time;
  }

  template <class Mesh, class... Geometry>
  std::optional<State> begin(const std::string& caseYaml, const Mesh& mesh,
                             const Geometry&... geometry) {
    // Another run may have begun while the mesh was loading.
    ranks.onFirst([&] { checkMode(folder, mode); });
    layout.emplace(mesh);
    std::optional<State> state;
    if (mode == OpenMode::Restart) {
      requireStoredMesh(mesh, folder.mesh());
      ranks.together([&] { state = recover(); });
    }

    // Nothing is refused from here on.
    ranks.onFirst([&] { claimFolder(caseYaml); });
    if (!state) writeMeshFile(mesh, geometry..., folder.mesh());
    ParaViewSeries& series = paraView.emplace(folder, mesh, earlier);
    if (!state) return state;
    series.write(*state);  // A kill may have come between a state and its series.
    return layout->toShares(std::move(*state));
  }

  ResultsFolder folder;
  OpenMode mode;
  Communicator ranks;
  std::vector<StoredState> earlier;  ///< What a restart found, on the first rank.
  fs::path newest;                   ///< The last of those, on every rank.
  std::optional<StateLayout> layout;
  std::optional<ParaViewSeries> paraView;
  History history;
  std::size_t writtenRows = 0;  ///< Those in history.h5.
  Clock::time_point writtenAt;
  Clock::duration rest = {};  ///< The time until history.h5 is worth rewriting.
};

ResultsWriter::ResultsWriter(const fs::path& folder, OpenMode mode, const Communicator& ranks)
    : files_(std::make_unique<Files>(folder, mode, ranks)) {
  ranks.onFirst([&] {
    checkMode(files_->folder, mode);
    if (mode != OpenMode::Restart) return;
    files_->earlier = files_->folder.states();
    if (files_->earlier.empty()) {
      throw InputError({folder.string()}, "these results have no complete state to restart from",
                       {"start afresh with --overwrite"});
    }
    files_->newest = files_->earlier.back().file;
  });
  files_->newest = ranks.join(files_->newest.string());
}

ResultsWriter::~ResultsWriter() = default;

std::optional<double> ResultsWriter::finishedAt(double end, const HostMesh& mesh) const {
  return files_->finishedAt(end, mesh);
}

std::optional<double> ResultsWriter::finishedAt(double end, const BoxMesh& mesh) const {
  return files_->finishedAt(end, mesh);
}

void ResultsWriter::expectRowsLike(const HistoryRow& row) { files_->history.addColumns(row); }

std::optional<State> ResultsWriter::begin(const std::string& caseYaml, const HostMesh& mesh,
                                          const MeshGeometry& geometry) {
  return files_->begin(caseYaml, mesh, geometry);
}

std::optional<State> ResultsWriter::begin(const std::string& caseYaml, const BoxMesh& mesh) {
  return files_->begin(caseYaml, mesh);
}

void ResultsWriter::append(const HistoryRow& row) {
  if (!files_->ranks.isFirst()) return;
  files_->history.append(row);
  if (Clock::now() - files_->writtenAt >= std::max(historyInterval, files_->rest)) {
    files_->writeHistory();
  }
}

void ResultsWriter::write(State state) {
  Files& files = *files_;
  if (!files.paraView) throw std::logic_error("ResultsWriter::write comes after begin");
  files.ranks.onFirst([&] {
    if (files.history.size() <= shortHistory || Clock::now() - files.writtenAt >= files.rest) {
      files.writeHistory();
    }
  });
  state = files.layout->toBlocks(std::move(state));
  const auto fillTables = [&](Hdf5File& file) { writeStateTables(file, state); };
  const auto fillRest = [&](Hdf5File& file) {
    writeStateAttributes(file, state);
    // Frequent states would have a long history rewritten all the time. Instead they carry the
    // rows that it lacks, so that a restart still finds every one.
    if (files.writtenRows < files.history.size()) {
      file.createGroup("history");
      files.history.write(file, "/history/", files.writtenRows);
    }
  };
  Hdf5File::create(files.folder.state(state.step), "state", files.ranks, fillTables, fillRest);
  files.paraView->write(state);
}

void ResultsWriter::finish(Summary summary) {
  files_->ranks.onFirst([&] {
    files_->writeHistory();
    if (summary.residuals.empty()) summary.residuals = files_->history.lastResiduals();
    writeFile(files_->folder.summary(), summaryJson(summary));
  });
}

}  // namespace spindrift
