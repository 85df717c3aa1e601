#include "parallel/halo/halo.hpp"

#include <utility>

#include "base/core/stopwatch.hpp"
#include "parallel/device/memory.hpp"
#include "parallel/mpi/traffic.hpp"

namespace spindrift {
namespace {

bool messagesAreStaged = !runsOnHost;

void growTo(Array<char>& buffer, std::size_t bytes) {
  if (buffer.size() < bytes) buffer = detail::allocateUntouched<Array<char>>("comm::buffer", bytes);
}

void growPinnedTo(PinnedArray<char>& buffer, std::size_t bytes) {
  if (buffer.size() < bytes) buffer = allocatePinned<char>("comm::buffer", bytes);
}

template <class To, class From>
void copyBytes(const Queue& queue, const To& to, const From& from, std::size_t bytes) {
  const std::pair<std::size_t, std::size_t> used(0, bytes);
  if (bytes > 0) copyOnQueue(queue, Kokkos::subview(to, used), Kokkos::subview(from, used));
}

template <class T>
void copyLocalGhosts(const Queue& queue, const Components<T>& from, const Array<Index>& sources,
                     const Components<T>& to, Index firstGhost) {
  forEach(
      queue, "comm::mirror", static_cast<Index>(sources.size()), SPINDRIFT_KERNEL(Index ghost) {
        for (int c = 0; c < to.count; ++c) {
          to.first[c][firstGhost + ghost] = from.first[c][sources(ghost)];
        }
      });
}

// In a message, an item's components are side by side.
template <class T>
void packItems(const Queue& queue, const Components<T>& from, const Array<Index>& items,
               T* message) {
  forEach(
      queue, "comm::pack", static_cast<Index>(items.size()), SPINDRIFT_KERNEL(Index i) {
        for (int c = 0; c < from.count; ++c) message[i * from.count + c] = from.first[c][items(i)];
      });
}

template <class T>
void unpackItems(const Queue& queue, const T* message, Index count, const Components<T>& to,
                 Index firstGhost) {
  forEach(
      queue, "comm::unpack", count, SPINDRIFT_KERNEL(Index i) {
        for (int c = 0; c < to.count; ++c) to.first[c][firstGhost + i] = message[i * to.count + c];
      });
}

template <int C, class T>
void turnValues(const Array<Halo::Turn>& turns, Index firstGhost, const Components<T>& values) {
  if (values.count != C) throw std::logic_error("these values are of another kind");
  forEach(
      "comm::turn", static_cast<Index>(turns.size()), SPINDRIFT_KERNEL(Index i) {
        const Index at = firstGhost + turns(i).ghost;
        Vec<double, C> value{};
        for (int c = 0; c < C; ++c) value[c] = values.first[c][at];
        value = turns(i).rotation(value);
        for (int c = 0; c < C; ++c) values.first[c][at] = static_cast<T>(value[c]);
      });
}

}  // namespace

void stageMessagesOnHost(bool staged) { messagesAreStaged = staged; }
bool messagesAreStagedOnHost() { return messagesAreStaged; }

Halo::Halo(Index firstGhost, const std::vector<Index>& sources, GhostPlan plan)
    : firstGhost_(firstGhost), sources_(toDevice("comm::ghostSources", sources)) {
  remote_->plan = std::move(plan);
  if (remote_->plan.neighbours.empty()) return;

  std::vector<bool> isBorder(roundUpToSlice(firstGhost) / sliceWidth);
  const auto markBorder = [&](const std::vector<Index>& cells) {
    for (const Index cell : cells) {
      if (cell < firstGhost) isBorder[cell / sliceWidth] = true;
    }
  };
  markBorder(sources);
  markBorder(remote_->plan.sent);
  std::vector<Index> border, interior;
  for (Index slice = 0; slice < static_cast<Index>(isBorder.size()); ++slice) {
    (isBorder[slice] ? border : interior).push_back(slice);
  }
  remote_->sent = toDevice("comm::sent", remote_->plan.sent);
  remote_->borderSlices = toDevice("comm::borderSlices", border);
  remote_->interiorSlices = toDevice("comm::interiorSlices", interior);
}

void Halo::setTurns(const std::vector<Turn>& turns) {
  turns_ = toDevice("comm::turns", turns);
  turnsSomewhere_ = plan().ranks.any(!turns.empty());
}

template <class T>
void Halo::turnGhosts(TensorKind kind, const Components<T>& values) const {
  switch (kind) {
    case TensorKind::Scalars:
      return;
    case TensorKind::Vector:
      return turnValues<3>(turns_, firstGhost_, values);
    case TensorKind::SymmetricTensor:
      return turnValues<6>(turns_, firstGhost_, values);
    case TensorKind::Tensor:
      return turnValues<9>(turns_, firstGhost_, values);
  }
}

std::vector<Index> Halo::sources() const { return toHost(sources_); }

std::vector<Halo::Turn> Halo::turnsOfGhosts() const { return toHost(turns_); }

template <class T>
void Halo::carry(const Components<T>& from, const Components<T>& to) const {
  if (plan().neighbours.empty()) return copyLocalGhosts(Queue(), from, sources_, to, firstGhost_);
  Streams::get().fork();
  pack(from, to);
  send(from);
  receive(to);
  Streams::get().join();
}

template <class T>
void Halo::pack(const Components<T>& from, const Components<T>& to) const {
  Remote& remote = *remote_;
  const Queue& queue = Streams::get().outgoing;
  const std::size_t outgoing = plan().sent.size() * from.count * sizeof(T);
  const std::size_t incoming = plan().ghostCount() * (from.count * sizeof(T));
  growTo(remote.onDevice.outgoing, outgoing);
  growTo(remote.onDevice.incoming, incoming);
  packItems(queue, from, remote.sent, reinterpret_cast<T*>(remote.onDevice.outgoing.data()));
  if (messagesAreStaged) {
    growPinnedTo(remote.onHost.outgoing, outgoing);
    growPinnedTo(remote.onHost.incoming, incoming);
    copyBytes(queue, remote.onHost.outgoing, remote.onDevice.outgoing, outgoing);
  }
  copyLocalGhosts(queue, from, sources_, to, firstGhost_);
}

// The outgoing queue follows the last exchange's unpacking, so after it both buffers are free.
template <class T>
void Halo::send(const Components<T>& from) const {
  const Remote& remote = *remote_;
  fence(Streams::get().outgoing);
  const Stopwatch watch;
  const std::size_t itemBytes = from.count * sizeof(T);
  if (messagesAreStaged) {
    plan().post(remote.onHost.outgoing.data(), remote.onHost.incoming.data(), itemBytes);
  } else {
    if (isEmulated) remote_->ofMpi.emplace();
    plan().post(remote.onDevice.outgoing.data(), remote.onDevice.incoming.data(), itemBytes);
  }
  Traffic& sent = traffic();
  ++sent.exchanges;
  for (const GhostPlan::Neighbour& neighbour : plan().neighbours) {
    if (neighbour.sends == 0 || neighbour.rank == plan().ranks.rank()) continue;
    ++sent.messages;
    sent.bytes += static_cast<double>(neighbour.sends * itemBytes);
  }
  sent.haloSeconds += watch.seconds();
}

template <class T>
void Halo::receive(const Components<T>& to) const {
  const Remote& remote = *remote_;
  const Stopwatch watch;
  mpi::awaitMessages();
  remote_->ofMpi.reset();
  traffic().haloSeconds += watch.seconds();

  const Queue& queue = Streams::get().incoming;
  const Index count = plan().ghostCount();
  if (messagesAreStaged) {
    copyBytes(queue, remote.onDevice.incoming, remote.onHost.incoming,
              count * (to.count * sizeof(T)));
  }
  unpackItems(queue, reinterpret_cast<const T*>(remote.onDevice.incoming.data()), count, to,
              firstGhost_ + static_cast<Index>(sources_.size()));
}

template void Halo::carry(const Components<float>&, const Components<float>&) const;
template void Halo::pack(const Components<float>&, const Components<float>&) const;
template void Halo::send(const Components<float>&) const;
template void Halo::receive(const Components<float>&) const;
template void Halo::turnGhosts(TensorKind, const Components<float>&) const;
template void Halo::carry(const Components<double>&, const Components<double>&) const;
template void Halo::pack(const Components<double>&, const Components<double>&) const;
template void Halo::send(const Components<double>&) const;
template void Halo::receive(const Components<double>&) const;
template void Halo::turnGhosts(TensorKind, const Components<double>&) const;

}  // namespace spindrift
