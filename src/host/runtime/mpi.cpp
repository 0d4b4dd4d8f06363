// The link over MPI. Its library is opened on demand, so that the program starts without it. An
// error inside MPI ends the whole job, which is MPI's default.
#include <dlfcn.h>
#include <fmt/core.h>
#include <mpi.h>

#include <algorithm>
#include <list>
#include <map>
#include <vector>

#include "host/runtime/link.hpp"
#include "stiction/error.hpp"

namespace stiction::runtime {
namespace {

// Its symbols are global, since MPI's own plug-ins look for them.
void* open_library() {
  for (const char* name : {STICTION_MPI_NAME, STICTION_MPI_FILE}) {
    if (void* handle = ::dlopen(name, RTLD_NOW | RTLD_GLOBAL)) return handle;
  }
  throw MachineError(fmt::format(
      "{} was not found. Load the MPI that stiction was built with, or put its folder on "
      "LD_LIBRARY_PATH.",
      STICTION_MPI_NAME));
}

void* symbol(const char* name) {
  static void* const library = open_library();
  void* address = ::dlsym(library, name);
  if (address == nullptr) {
    throw MachineError(fmt::format("{} has no {}. Load the MPI that stiction was built with.",
                                   STICTION_MPI_NAME, name));
  }
  return address;
}

#define STICTION_MPI(function) reinterpret_cast<decltype(&(function))>(symbol(#function))

// Open MPI's handles, such as MPI_COMM_WORLD, are addresses in its library.
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, global) static_cast<type>(symbol(#global))

// MPI counts in ints, so a message goes in pieces. Its last is shorter than this.
constexpr std::size_t piece_bytes = std::size_t{1} << 20U;

class MpiLink final : public Link {
 public:
  MpiLink() {
    int provided = 0;
    STICTION_MPI(MPI_Init_thread)(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    STICTION_MPI(MPI_Comm_rank)(world_, &rank_);
    STICTION_MPI(MPI_Comm_size)(world_, &size_);
  }

  [[nodiscard]] std::size_t rank() const override { return static_cast<std::size_t>(rank_); }
  [[nodiscard]] std::size_t size() const override { return static_cast<std::size_t>(size_); }

  void send(std::size_t to, Topic topic, std::string bytes) override {
    Sending& message = sending_.emplace_back(Sending{std::move(bytes), {}});
    for (std::size_t first = 0; first <= message.bytes.size(); first += piece_bytes) {
      const auto count = static_cast<int>(std::min(piece_bytes, message.bytes.size() - first));
      send_(message.bytes.data() + first, count, byte_, static_cast<int>(to),
            static_cast<int>(topic), world_, &message.pieces.emplace_back());
    }
  }

  std::optional<Message> poll() override {
    sending_.remove_if([this](Sending& message) {
      int is_sent = 0;
      test_(static_cast<int>(message.pieces.size()), message.pieces.data(), &is_sent,
            MPI_STATUSES_IGNORE);
      return is_sent != 0;
    });
    for (MPI_Status status{}; has_arrived(status);) {
      int count = 0;
      count_(&status, byte_, &count);
      std::string& bytes = arriving_[status.MPI_SOURCE];
      const std::size_t before = bytes.size();
      bytes.resize(before + static_cast<std::size_t>(count));
      receive_(bytes.data() + before, count, byte_, status.MPI_SOURCE, status.MPI_TAG, world_,
               MPI_STATUS_IGNORE);
      if (bytes.size() - before < piece_bytes) {
        return Message{static_cast<std::size_t>(status.MPI_SOURCE),
                       static_cast<Topic>(status.MPI_TAG),
                       std::move(arriving_.extract(status.MPI_SOURCE).mapped())};
      }
    }
    return std::nullopt;
  }

  void close() override {
    while (!sending_.empty()) poll();
    STICTION_MPI(MPI_Finalize)();
  }

 private:
  struct Sending {
    std::string bytes;
    std::vector<MPI_Request> pieces;
  };

  // A probe that finds nothing takes in what is on its way, for the next probe to find.
  bool has_arrived(MPI_Status& status) const {
    int found = 0;
    for (int tries = 0; tries < 2 && found == 0; ++tries) {
      probe_(MPI_ANY_SOURCE, MPI_ANY_TAG, world_, &found, &status);
    }
    return found != 0;
  }

  MPI_Comm world_ = MPI_COMM_WORLD;
  MPI_Datatype byte_ = MPI_BYTE;
  decltype(&MPI_Isend) send_ = STICTION_MPI(MPI_Isend);
  decltype(&MPI_Testall) test_ = STICTION_MPI(MPI_Testall);
  decltype(&MPI_Iprobe) probe_ = STICTION_MPI(MPI_Iprobe);
  decltype(&MPI_Get_count) count_ = STICTION_MPI(MPI_Get_count);
  decltype(&MPI_Recv) receive_ = STICTION_MPI(MPI_Recv);

  int rank_ = 0;
  int size_ = 1;
  std::list<Sending> sending_;
  std::map<int, std::string> arriving_;
};

}  // namespace

bool has_mpi() { return true; }

std::unique_ptr<Link> open_mpi_link() { return std::make_unique<MpiLink>(); }

}  // namespace stiction::runtime
