#include "run/memory_use.hpp"

#include <malloc.h>

#include <fstream>
#include <string>

#include "run/run.hpp"

namespace spindrift {

// Not getrusage, whose peak starts from that of the process that launched this one.
std::int64_t peakMemoryBytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") continue;
  std::int64_t kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024;
}

void returnFreedMemory() { malloc_trim(0); }

// Bytes by cell and by face, counted from the arrays that a step holds at its fullest.
std::int64_t estimateMemory(const Case& loaded) {
  const FlowSettings& flow = loaded.flow;
  double emptyFaces = 0;
  for (const Patch& patch : loaded.mesh.patches) {
    if (patch.role() == PatchRole::Empty) emptyFaces += patch.size;
  }
  double perCell = 330;
  double perFace = 125;
  if (flow.momentumPredictor) perCell += 60;
  if (flow.schemes.time == TimeScheme::Backward) {
    perCell += 48;
    perFace += 16;
  }
  if (flow.linearP.kernels == LinearKernels::KokkosKernels) perFace += 40;
  if (flow.linearP.preconditioner == Preconditioning::SmoothedAmg) perFace += 150;
  const double program = 30e6;
  return static_cast<std::int64_t>(program + perCell * loaded.mesh.cellCount() +
                                   perFace * (loaded.mesh.faceCount() - emptyFaces));
}

}  // namespace spindrift
