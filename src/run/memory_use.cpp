#include "run/memory_use.hpp"

#include <malloc.h>

#include <fstream>
#include <string>

#include "mesh/checks.hpp"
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

// From here on, large blocks go back as they are freed.
void returnFreedMemory() {
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  malloc_trim(0);
}

// Bytes by cell and by face, fitted to measured peaks on hexahedra, in 2D and on polyhedra.
std::int64_t estimateMemory(const Case& loaded) {
  const HostMesh& mesh = loaded.mesh;
  const FlowSettings& flow = loaded.flow;
  double emptyFaces = 0;
  for (const Patch& patch : mesh.patches) {
    if (patch.role() == PatchRole::Empty) emptyFaces += static_cast<double>(patch.wholeSize());
  }
  const bool corrects = isCorrected(flow.schemes.laplacian) &&
                        measureQuality(mesh, loaded.geometry).maxNonOrthogonality > 1e-5;
  const MeshSizes sizes = mesh.wholeSizes();
  const bool hexahedral = sizes.faces + sizes.interiorFaces == 6 * sizes.cells;

  double perCell = 260 + 8 * flow.linearP.projection;
  double perFace = hexahedral ? 150 : 200;
  if (flow.momentumPredictor || corrects) perCell += 65;
  if (corrects) perFace += 60;
  if (keepsEarlierLevel(flow.schemes.time)) perCell += 100;
  if (flow.needsCentres()) perFace += 50;
  if (!flow.turbulence.isLaminar()) perCell += 220;
  if (flow.linearP.kernels == LinearKernels::KokkosKernels) perFace += 40;
  if (flow.linearP.preconditioner == Preconditioning::SmoothedAmg) perFace += 140;
  if (flow.linearP.preconditioner == Preconditioning::Ainv) perFace += 75;
  const double program = mesh.ranks.alone() ? 20e6 : 50e6 * mesh.ranks.size();
  return static_cast<std::int64_t>(program + perCell * static_cast<double>(sizes.cells) +
                                   55 * emptyFaces +
                                   perFace * (static_cast<double>(sizes.faces) - emptyFaces));
}

}  // namespace spindrift
