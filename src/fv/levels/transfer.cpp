#include "fv/levels/transfer.hpp"

namespace spindrift {
namespace {

Members upload(const HostGraph& lists) {
  return {toDevice("levels::offsets", lists.offsets), toDevice("levels::members", lists.columns)};
}

}  // namespace

Transfer::Transfer(const Grid& fine, const Grid& coarse, const std::vector<Index>& coarseCellOfCell,
                   const HostGraph& facesOfCoarseFace)
    : fine_(fine),
      coarse_(coarse),
      coarseCellOfCell_(toDevice("levels::coarseCells", coarseCellOfCell)),
      cells_(upload(groupByKey(coarseCellOfCell, coarse.sizes.cells))),
      faces_(upload(facesOfCoarseFace)) {}

void Transfer::average(const Components<double>& fine, const Components<double>& coarse) const {
  const Members cells = cells_;
  const Array<double> volume = fine_.volume, whole = coarse_.volume;
  forEach(
      "levels::average", coarse_.sizes.cells, SPINDRIFT_KERNEL(Index cell) {
        const double perVolume = 1 / whole(cell);
        for (int c = 0; c < fine.count; ++c) {
          double sum = 0;
          for (Index i = cells.offsets(cell); i < cells.offsets(cell + 1); ++i)
            sum += volume(cells.items(i)) * fine.first[c][cells.items(i)];
          coarse.first[c][cell] = perVolume * sum;
        }
      });
}

void Transfer::sumLess(const Array<double>& fine, const Array<double>& own,
                       const Array<double>& coarse) const {
  const Members cells = cells_;
  const Index fineRows = fine_.sizes.paddedCells, rows = coarse_.sizes.paddedCells;
  const auto columns = static_cast<std::size_t>(coarse.size() / rows);
  forEach(
      "levels::sum", coarse_.sizes.cells, SPINDRIFT_KERNEL(Index cell) {
        for (std::size_t c = 0; c < columns; ++c) {
          double sum = -own(c * rows + cell);
          for (Index i = cells.offsets(cell); i < cells.offsets(cell + 1); ++i)
            sum += fine(c * fineRows + cells.items(i));
          coarse(c * rows + cell) = sum;
        }
      });
}

void Transfer::sumFlux(const Array<double>& fine, const Array<double>& coarse) const {
  const Members faces = faces_;
  forEach(
      "levels::sumFlux", coarse_.sizes.faces, SPINDRIFT_KERNEL(Index face) {
        double sum = 0;
        for (Index i = faces.offsets(face); i < faces.offsets(face + 1); ++i) {
          const Index member = faces.items(i);
          sum += member < 0 ? -fine(~member) : fine(member);
        }
        coarse(face) = sum;
      });
}

}  // namespace spindrift
