// Ranks as threads of one process, with mailboxes in place of MPI. The benchmarks use it too.
#pragma once

#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <vector>

#include "host/runtime/ranks.hpp"

namespace stiction::test {

class ThreadRanks {
 public:
  explicit ThreadRanks(std::size_t count) : boxes_(count), bytes_sent_(count) {}

  // Throws what the leader throws.
  void run(const std::function<void(Ranks&)>& work) {
    std::vector<std::future<void>> threads;
    for (std::size_t rank = 0; rank < boxes_.size(); ++rank) {
      threads.push_back(std::async(std::launch::async, [this, &work, rank] {
        Mail link(*this, rank);
        Ranks ranks(link);
        ranks.serve([&] { work(ranks); });
      }));
    }
    for (std::future<void>& thread : threads) thread.get();
  }

  [[nodiscard]] std::size_t bytes_sent(std::size_t rank) const { return bytes_sent_[rank]; }

 private:
  class Mail final : public runtime::Link {
   public:
    Mail(ThreadRanks& all, std::size_t own) : all_(all), rank_(own) {}

    [[nodiscard]] std::size_t rank() const override { return rank_; }
    [[nodiscard]] std::size_t size() const override { return all_.boxes_.size(); }
    void close() override {}

    void send(std::size_t to, runtime::Topic topic, std::string bytes) override {
      const std::scoped_lock lock(all_.mutex_);
      all_.bytes_sent_[rank_] += bytes.size();
      all_.boxes_[to].push_back({rank_, topic, std::move(bytes)});
    }

    std::optional<runtime::Message> poll() override {
      const std::scoped_lock lock(all_.mutex_);
      std::deque<runtime::Message>& box = all_.boxes_[rank_];
      if (box.empty()) return std::nullopt;
      runtime::Message message = std::move(box.front());
      box.pop_front();
      return message;
    }

   private:
    ThreadRanks& all_;
    std::size_t rank_;
  };

  std::mutex mutex_;
  std::vector<std::deque<runtime::Message>> boxes_;
  std::vector<std::size_t> bytes_sent_;
};

}  // namespace stiction::test
