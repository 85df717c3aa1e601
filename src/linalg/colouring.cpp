#include "linalg/colouring.hpp"

#include <KokkosGraph_Distance1Color.hpp>

#include "linalg/kokkos_kernels.hpp"

namespace spindrift {

// Greedy colouring in row order is deterministic, and gives hexahedral blocks just two colours.
HostGraph colourRows(const Pattern& pattern) {
  const HostGraph graph = pattern.hostEntries().graph;
  KernelsHandle handle;
  handle.create_graph_coloring_handle(KokkosGraph::COLORING_SERIAL);
  KokkosGraph::Experimental::graph_color(&handle, graph.rows(), graph.rows(),
                                         toDevice("linalg::offsets", graph.offsets),
                                         toDevice("linalg::columns", graph.columns));
  const auto coloursFromOne = toHost(handle.get_graph_coloring_handle()->get_vertex_colors());

  std::vector<Index> colours(coloursFromOne.begin(), coloursFromOne.end());
  for (Index& colour : colours) --colour;
  return groupByKey(colours, *std::max_element(colours.begin(), colours.end()) + 1);
}

}  // namespace spindrift
