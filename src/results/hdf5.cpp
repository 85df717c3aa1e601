#include "results/hdf5.hpp"

#include <fmt/core.h>
#include <hdf5.h>

#include <array>
#include <type_traits>
#include <utility>

#include "results/files.hpp"

namespace spindrift {
namespace {

namespace fs = std::filesystem;

static_assert(std::is_same_v<hid_t, std::int64_t>, "HDF5 1.10 or later is needed");
static_assert(sizeof(Vec3) == 3 * sizeof(double));

/// Owns an identifier. A failed call's is negative, and makes each call that it is passed to fail.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

template <class T>
hid_t numberType() {
  if constexpr (std::is_same_v<T, std::int32_t>) return H5T_NATIVE_INT32;
  if constexpr (std::is_same_v<T, std::int64_t>) return H5T_NATIVE_INT64;
  return H5T_NATIVE_DOUBLE;
}

template <class T>
constexpr hsize_t numbersIn = std::is_same_v<T, Vec3> ? 3 : 1;

hid_t textType() {
  const hid_t type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, H5T_VARIABLE);
  H5Tset_cset(type, H5T_CSET_UTF8);
  return type;
}

hid_t fileAccess() {
  H5dont_atexit();  // Its clean-up crashes on a file that a full disk kept from closing.
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && H5_VERS_MINOR == 10)
  // No file changes once it has its name, and cluster file systems often have no locks.
  H5Pset_file_locking(access, false, true);
#endif
  return access;
}

hid_t openToRead(const fs::path& path) {
  return H5Fopen(path.c_str(), H5F_ACC_RDONLY, Handle(fileAccess()));
}

hid_t sharedFileAccess() {
  const hid_t access = fileAccess();
#ifdef H5_HAVE_PARALLEL
  H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL);
#endif
  return access;
}

// Moves some consecutive rows of a dataset, by H5Dread or H5Dwrite.
template <class Transfer, class Values>
herr_t transferRows(Transfer transfer, hid_t dataset, hid_t type, hsize_t first,
                    std::array<hsize_t, 2> shape, Values* values) {
  if (shape[0] == 0) return 0;
  const Handle stored(H5Dget_space(dataset));
  const Handle memory(H5Screate_simple(H5Sget_simple_extent_ndims(stored), shape.data(), nullptr));
  const std::array<hsize_t, 2> start = {first, 0};
  H5Sselect_hyperslab(stored, H5S_SELECT_SET, start.data(), nullptr, shape.data(), nullptr);
  return transfer(dataset, type, memory, stored, H5P_DEFAULT, values);
}

herr_t writeDataset(hid_t file, const std::string& name, hid_t type, const Blocks& rows,
                    hsize_t columns, const void* values) {
  const std::array<hsize_t, 2> shape = {static_cast<hsize_t>(rows.total()), columns};
  const Handle space(H5Screate_simple(columns == 1 ? 1 : 2, shape.data(), nullptr));
  const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_obj_track_times(creation, false);  // Equal results are equal files.
  const hid_t dataset =
      H5Dcreate2(file, name.c_str(), type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
  const herr_t status = transferRows(H5Dwrite, dataset, type, rows.first(),
                                     {static_cast<hsize_t>(rows.count()), columns}, values);
  return H5Dclose(dataset) < 0 ? -1 : status;
}

herr_t writeAttribute(hid_t file, const std::string& name, hid_t type, const void* value) {
  const Handle space(H5Screate(H5S_SCALAR));
  const Handle attribute(H5Acreate2(file, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT));
  return H5Awrite(attribute, type, value);
}

bool readAttribute(hid_t file, const std::string& name, hid_t type, void* value) {
  const Handle attribute(H5Aopen(file, name.c_str(), H5P_DEFAULT));
  return H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) == 1 &&
         H5Aread(attribute, type, value) >= 0;
}

std::string takeText(char* text) {
  std::string copy = text == nullptr ? "" : text;
  H5free_memory(text);
  return copy;
}

/// Rows and columns, checked before anything is allocated for them.
std::array<hsize_t, 2> shapeOf(const Hdf5File& file, hid_t dataset, const std::string& name) {
  if (dataset < 0) throw file.damaged(fmt::format("it has no dataset '{}'", name));
  const Handle space(H5Dget_space(dataset));
  const int rank = H5Sget_simple_extent_ndims(space);
  if (rank != 1 && rank != 2) throw file.damaged(fmt::format("'{}' is not a table", name));
  std::array<hsize_t, 2> shape = {0, 1};
  H5Sget_simple_extent_dims(space, shape.data(), nullptr);

  constexpr hsize_t mostColumns = 9;
  constexpr hsize_t bestCompression = 1032;  // Deflate's limit, for repacked files.
  if (shape[1] == 0 || shape[1] > mostColumns ||
      shape[0] / bestCompression > H5Dget_storage_size(dataset)) {
    throw file.damaged(
        fmt::format("'{}' does not hold the {} x {} values it claims", name, shape[0], shape[1]));
  }
  return shape;
}

}  // namespace

Hdf5File::Hdf5File(fs::path path, std::int64_t id) : path_(std::move(path)), id_(id) {}

Hdf5File::Hdf5File(const fs::path& path, const std::string& kind)
    : Hdf5File(path, openToRead(path)) {
  const Location where = {path.string()};
  if (id_ < 0) {
    std::error_code ignored;
    throw InputError(where, fs::exists(path, ignored)
                                ? "cannot read this file: it is cut short, protected or not HDF5"
                                : "there is no such file");
  }
  if (format() != "spindrift " + kind) {
    throw InputError(where, fmt::format("this is not a Spindrift {} file", kind));
  }
  const auto version = attribute<std::int64_t>("format_version");
  if (version > resultsFormatVersion) {
    throw NewerFormatError(
        where,
        fmt::format("this file has format version {}, and this release reads up to version {}",
                    version, resultsFormatVersion),
        {"use the release of Spindrift that wrote it, or a later one"});
  }
}

// Closing a shared file would wait for ranks that may not have failed.
Hdf5File::~Hdf5File() {
  if (id_ >= 0 && writers_.alone()) H5Fclose(id_);
}

void Hdf5File::create(const fs::path& path, const std::string& kind,
                      const std::function<void(Hdf5File&)>& fill) {
  create(path, kind, {}, fill, [](Hdf5File& /*file*/) {});
}

void Hdf5File::create(const fs::path& path, const std::string& kind, const Communicator& ranks,
                      const std::function<void(Hdf5File&)>& fillTables,
                      const std::function<void(Hdf5File&)>& fillRest) {
  const auto finish = [&](Hdf5File& file) {
    const std::string format = "spindrift " + kind;
    const char* text = format.c_str();
    file.checkWritten(
        writeAttribute(file.id_, "format", Handle(textType()), static_cast<const void*>(&text)));
    file.setAttribute<std::int64_t>("format_version", resultsFormatVersion);
    fillRest(file);
    file.close();
    forceToDisk(fs::path(path).concat(partialSuffix));
  };
  const auto writePartial = [&](const fs::path& partial) {
    Hdf5File file(path, H5Fcreate(partial.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT,
                                  Handle(ranks.alone() ? fileAccess() : sharedFileAccess())));
    file.writers_ = ranks;
    file.checkWritten(file.id_);
    fillTables(file);
    if (ranks.alone()) return finish(file);
    file.close();
    ranks.onFirst([&] {
      Hdf5File reopened(path, H5Fopen(partial.c_str(), H5F_ACC_RDWR, Handle(fileAccess())));
      reopened.checkWritten(reopened.id_);
      finish(reopened);
    });
  };
  replaceFile(path, writePartial, ranks);
}

void Hdf5File::close() { checkWritten(H5Fclose(std::exchange(id_, -1))); }

bool Hdf5File::isKind(const fs::path& path, const std::string& kind) {
  return Hdf5File(path, openToRead(path)).format() == "spindrift " + kind;
}

void Hdf5File::createGroup(const std::string& name) {
  checkWritten(Handle(H5Gcreate2(id_, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
}

template <class T>
void Hdf5File::write(const std::string& name, const std::vector<T>& values, int columns) {
  checkWritten(writeDataset(id_, name, numberType<T>(),
                            Blocks::ofCounts(writers_, values.size() / columns),
                            columns * numbersIn<T>, values.data()));
}

void Hdf5File::writeStrings(const std::string& name, const std::vector<std::string>& values) {
  std::vector<const char*> texts;
  texts.reserve(values.size());
  for (const std::string& value : values) texts.push_back(value.c_str());
  checkWritten(writeDataset(id_, name, Handle(textType()), Blocks::ofCounts({}, texts.size()), 1,
                            static_cast<const void*>(texts.data())));
}

template <class T>
void Hdf5File::setAttribute(const std::string& name, T value) {
  checkWritten(writeAttribute(id_, name, numberType<T>(), &value));
}

bool Hdf5File::has(const std::string& name) const {
  return H5Lexists(id_, name.c_str(), H5P_DEFAULT) > 0;
}

bool Hdf5File::hasAttribute(const std::string& name) const {
  return H5Aexists(id_, name.c_str()) > 0;
}

std::vector<std::string> Hdf5File::datasets(const std::string& group) const {
  return members<H5Dopen2>(group);
}

std::vector<std::string> Hdf5File::groups(const std::string& group) const {
  return members<H5Gopen2>(group);
}

template <auto Open>
std::vector<std::string> Hdf5File::members(const std::string& group) const {
  const auto collect = [](hid_t parent, const char* name, const H5L_info_t*, void* names) {
    if (Handle(Open(parent, name, H5P_DEFAULT)) >= 0) {
      static_cast<std::vector<std::string>*>(names)->emplace_back(name);
    }
    return herr_t{0};
  };
  std::vector<std::string> names;
  if (H5Literate_by_name(id_, group.c_str(), H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names,
                         H5P_DEFAULT) < 0) {
    throw damaged(fmt::format("it has no group '{}'", group));
  }
  return names;
}

int Hdf5File::columns(const std::string& name) const {
  const Handle dataset(H5Dopen2(id_, name.c_str(), H5P_DEFAULT));
  return static_cast<int>(shapeOf(*this, dataset, name)[1]);
}

GlobalIndex Hdf5File::rows(const std::string& name) const {
  const Handle dataset(H5Dopen2(id_, name.c_str(), H5P_DEFAULT));
  return static_cast<GlobalIndex>(shapeOf(*this, dataset, name)[0]);
}

template <class T>
std::vector<T> Hdf5File::read(const std::string& name) const {
  return readRows<T>(name, 0, rows(name));
}

template <class T>
std::vector<T> Hdf5File::readRows(const std::string& name, GlobalIndex first,
                                  GlobalIndex count) const {
  const Handle dataset(H5Dopen2(id_, name.c_str(), H5P_DEFAULT));
  const auto [total, width] = shapeOf(*this, dataset, name);
  if (std::is_same_v<T, Vec3> && width != numbersIn<T>) {
    throw damaged(fmt::format("'{}' has {} columns instead of {}", name, width, numbersIn<T>));
  }
  if (first < 0 || count < 0 || count > static_cast<GlobalIndex>(total) - first) {
    throw damaged(fmt::format("'{}' has only {} rows", name, total));
  }
  std::vector<T> values(count * width / numbersIn<T>);
  if (transferRows(H5Dread, dataset, numberType<T>(), first, {static_cast<hsize_t>(count), width},
                   values.data()) < 0) {
    throw damaged(fmt::format("'{}' cannot be read as numbers", name));
  }
  return values;
}

std::vector<std::string> Hdf5File::readStrings(const std::string& name) const {
  const Handle dataset(H5Dopen2(id_, name.c_str(), H5P_DEFAULT));
  const auto [rows, width] = shapeOf(*this, dataset, name);
  std::vector<char*> texts(rows * width);
  if (rows > 0 && H5Dread(dataset, Handle(textType()), H5S_ALL, H5S_ALL, H5P_DEFAULT,
                          static_cast<void*>(texts.data())) < 0) {
    throw damaged(fmt::format("'{}' cannot be read as text", name));
  }
  std::vector<std::string> values;
  values.reserve(texts.size());
  for (char* text : texts) values.push_back(takeText(text));
  return values;
}

template <class T>
T Hdf5File::attribute(const std::string& name) const {
  T value = 0;
  if (!readAttribute(id_, name, numberType<T>(), &value)) {
    throw damaged(fmt::format("it has no number in the attribute '{}'", name));
  }
  return value;
}

InputError Hdf5File::damaged(const std::string& what) const {
  return {{path_.string()}, "this file is damaged: " + what};
}

std::string Hdf5File::format() const {
  char* text = nullptr;
  readAttribute(id_, "format", Handle(textType()), static_cast<void*>(&text));
  return takeText(text);
}

void Hdf5File::checkWritten(std::int64_t status) const {
  writers_.together([&] {
    if (status < 0) throw writeFailure(path_);
  });
}

template void Hdf5File::write(const std::string&, const std::vector<double>&, int);
template void Hdf5File::write(const std::string&, const std::vector<Vec3>&, int);
template void Hdf5File::write(const std::string&, const std::vector<std::int32_t>&, int);
template void Hdf5File::write(const std::string&, const std::vector<std::int64_t>&, int);
template std::vector<double> Hdf5File::read(const std::string&) const;
template std::vector<Vec3> Hdf5File::read(const std::string&) const;
template std::vector<std::int32_t> Hdf5File::read(const std::string&) const;
template std::vector<std::int64_t> Hdf5File::read(const std::string&) const;
template std::vector<double> Hdf5File::readRows(const std::string&, GlobalIndex, GlobalIndex) const;
template std::vector<Vec3> Hdf5File::readRows(const std::string&, GlobalIndex, GlobalIndex) const;
template std::vector<std::int32_t> Hdf5File::readRows(const std::string&, GlobalIndex,
                                                      GlobalIndex) const;
template std::vector<std::int64_t> Hdf5File::readRows(const std::string&, GlobalIndex,
                                                      GlobalIndex) const;
template void Hdf5File::setAttribute(const std::string&, double);
template void Hdf5File::setAttribute(const std::string&, std::int64_t);
template double Hdf5File::attribute(const std::string&) const;
template std::int64_t Hdf5File::attribute(const std::string&) const;

}  // namespace spindrift
