#include "host/runtime/ranks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <thread>

#include "host/support/bytes.hpp"
#include "host/support/hash.hpp"
#include "host/support/process.hpp"
#include "stiction/error.hpp"

namespace stiction {
namespace {

using runtime::Message;
using runtime::Topic;
using namespace std::chrono_literals;

// MPI's own waits spin, which would take a core from the workers or the compiler.
class Patience {
 public:
  void wait() {
    std::this_thread::sleep_for(pause_);
    pause_ = std::min<std::chrono::microseconds>(pause_ * 5 / 4, 2ms);
  }

 private:
  std::chrono::microseconds pause_ = 40us;
};

}  // namespace

void Ranks::serve(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& error) {
    leave(fmt::format("rank {} on {} failed: {}", rank(), host_name(), error.what()));
    if (leads()) throw;
    return;
  }
  leave("");
}

void Ranks::leave(const std::string& failure) {
  if (leads()) {
    send_to_others(Topic::Farewell);
  } else {
    send(0, Topic::Farewell, failure);
  }
  const auto give_up = std::chrono::steady_clock::now() + 10s;
  for (Patience patience; farewells_ < (leads() ? size() - 1 : 1);) {
    if (const std::optional<Message> message = link_.poll()) {
      if (message->topic == Topic::Farewell) ++farewells_;
      continue;
    }
    // A rank that does not answer is ended by the launcher, once the leader exits with an error.
    if (leads() && !failure.empty() && std::chrono::steady_clock::now() > give_up) return;
    patience.wait();
  }
  link_.close();
}

void Ranks::send(std::size_t to, Topic topic, std::string bytes) {
  link_.send(to, topic, std::move(bytes));
}

void Ranks::send_to_others(Topic topic, const std::string& bytes) {
  for (std::size_t other = 1; other < size(); ++other) send(other, topic, bytes);
}

std::optional<Message> Ranks::poll() {
  std::optional<Message> message = link_.poll();
  if (!message || message->topic != Topic::Farewell) return message;
  ++farewells_;
  if (!leads()) throw Interrupted();
  if (!message->bytes.empty()) throw MachineError(message->bytes);
  throw MachineError(
      fmt::format("rank {} ended early. Start every rank with the same command.", message->from));
}

Message Ranks::receive() {
  for (Patience patience;; patience.wait()) {
    if (std::optional<Message> message = poll()) return *std::move(message);
  }
}

std::string Ranks::confer(std::string bytes,
                          const std::function<void(std::vector<std::string>&)>& answer) {
  if (!leads()) {
    send(0, Topic::Gathered, std::move(bytes));
    return receive().bytes;
  }
  std::vector<std::string> all(size());
  all[0] = std::move(bytes);
  for (std::size_t heard = 1; heard < size(); ++heard) {
    Message message = receive();
    require_sound(message.topic == Topic::Gathered);
    all[message.from] = std::move(message.bytes);
  }
  answer(all);
  for (std::size_t other = 1; other < size(); ++other) {
    send(other, Topic::Gathered, std::move(all[other]));
  }
  return std::move(all[0]);
}

void Ranks::wait_for_all() {
  confer("", [](std::vector<std::string>& /*all*/) {});
}

std::string Ranks::broadcast(std::string bytes) {
  return confer(std::move(bytes), [](std::vector<std::string>& all) {
    std::fill(all.begin() + 1, all.end(), all[0]);
  });
}

Seat Ranks::seat_among(const std::string& key) {
  const std::string answer = confer(key, [](std::vector<std::string>& all) {
    std::map<std::string, Seat> next;
    for (const std::string& own : all) {
      ++next.try_emplace(own, Seat{0, 0}).first->second.count;
    }
    for (std::string& own : all) {
      Seat& seat = next[own];
      ByteWriter writer;
      writer.number(seat.index++);
      writer.number(seat.count);
      own = writer.bytes;
    }
  });
  ByteReader reader(answer);
  return {reader.number(), reader.number()};
}

Seat Ranks::seat_here(const std::string& key) {
  return seat_among(fmt::format("{}\n{}", host_name(), key));
}

std::pair<std::vector<std::string>, std::size_t> Ranks::gather_here(const std::string& bytes) {
  ByteWriter offer;
  offer.text(host_name());
  offer.text(bytes);
  const std::string answer = confer(offer.bytes, [](std::vector<std::string>& all) {
    std::map<std::string, ByteWriter> by_host;
    for (std::string& own : all) {
      ByteReader reader(own);
      std::string host = reader.text();
      by_host[host].text(reader.text());
      own = std::move(host);
    }
    for (std::string& own : all) own = by_host[own].bytes;
  });
  std::vector<std::string> gathered;
  for (ByteReader reader(answer); !reader.at_end();) gathered.push_back(reader.text());
  return {std::move(gathered), seat_here("").index};
}

void Ranks::require_same_study(const std::string& identity) {
  confer(content_hash(identity), [](std::vector<std::string>& all) {
    for (std::size_t other = 1; other < all.size(); ++other) {
      if (all[other] == all[0]) continue;
      throw InputError(fmt::format(
          "rank {} has another study, command or version of stiction than rank 0. Give all ranks "
          "the same, or set STICTION_MPI=0 for each to run on its own.",
          other));
    }
  });
}

}  // namespace stiction
