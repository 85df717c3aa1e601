#include "results/folder_lock.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "core/errors.hpp"

namespace spindrift {

// A lock on a file, since NFS has none on folders.
FolderLock::FolderLock(const std::filesystem::path& folder) : file_(folder / ".lock") {
  while (descriptor_ < 0) {
    const int opened = open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (opened < 0) return;
    struct flock whole = {};
    whole.l_type = F_WRLCK;
    if (fcntl(opened, F_OFD_SETLK, &whole) != 0 && (errno == EAGAIN || errno == EACCES)) {
      close(opened);
      throw InputError({folder.string()}, "another run is writing to this folder",
                       {"wait for its end, or choose another folder with --output"});
    }
    // The run before may have removed the file as it ended.
    struct stat status = {};
    if (fstat(opened, &status) == 0 && status.st_nlink == 0) {
      close(opened);
    } else {
      descriptor_ = opened;
    }
  }
}

FolderLock::~FolderLock() {
  if (!isHeld()) return;
  unlink(file_.c_str());
  close(descriptor_);
}

}  // namespace spindrift
