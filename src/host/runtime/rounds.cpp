#include "host/runtime/rounds.hpp"

#include <algorithm>
#include <utility>

#include "host/runtime/checkpoint.hpp"
#include "host/runtime/rank_scheduler.hpp"
#include "host/runtime/ranks.hpp"
#include "stiction/error.hpp"

namespace stiction::runtime {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// How often signals are looked for, and messages.
constexpr Seconds lone_tick{0.02};
constexpr Seconds leader_tick{0.001};
constexpr Seconds follower_tick{0.01};
constexpr double progress_seconds = 0.1;

// Early checkpoints come soon, and none sooner than a hundred times what the last one cost.
double automatic_interval(double seconds_run, double last_cost) {
  return std::max(std::clamp(seconds_run, 2.0, 60.0), 100 * last_cost);
}

class Leader {
 public:
  Leader(const RunContext& context, const Control& control, WorkStore& store)
      : context_(context),
        control_(control),
        store_(store),
        others_(control.ranks == nullptr ? 0 : control.ranks->size() - 1),
        saves_(control.checkpoint != nullptr && control.checkpoint->has_file()),
        total_(path_steps(work_left({}, context.jobs, control.shard), context.jobs)),
        scheduler_(context.jobs, others_ + 1) {}

  void run(const Work& work) {
    scheduler_.reset(work_left(work, context_.jobs, control_.shard));
    const bool has_work = !scheduler_.empty();
    show_progress(0);
    for (double cost = 0;;) {
      const double interval = control_.checkpoint_seconds > 0 ? control_.checkpoint_seconds
                                                              : automatic_interval(now(), cost);
      const std::optional<double> paused_at = run_round(now() + interval);
      if (!paused_at) break;
      scheduler_.reset(work_left(work, context_.jobs, control_.shard));
      if (scheduler_.empty()) break;
      control_.checkpoint->save();
      if (is_stopping_) control_.checkpoint->stop(fraction_done(0));
      cost = now() - *paused_at;
      if (others_ > 0) control_.ranks->send_to_others(Topic::Resume);
    }
    if (saves_ && has_work) control_.checkpoint->save_finished();
  }

 private:
  [[nodiscard]] double now() const { return Seconds(Clock::now() - started_).count(); }

  [[nodiscard]] double fraction_done(double in_own_chunks) const {
    const double left = scheduler_.path_steps_left(now()) + in_own_chunks;
    return total_ > 0 ? std::clamp(1 - left / total_, 0.0, 1.0) : 1;
  }

  void show_progress(double in_own_chunks) {
    shown_at_ = now();
    shown_ = std::max(shown_, fraction_done(in_own_chunks));
    if (control_.on_progress) control_.on_progress(shown_);
  }

  // Gives the time at which it was cut short, if it was.
  std::optional<double> run_round(double due) {
    WorkerPool pool(context_, store_);
    std::optional<double> paused_at;
    double assigned = 0;
    reports_ = 0;
    for (bool has_ended = false; !has_ended || reports_ < others_;) {
      if (const std::size_t idle = pool.idle(); idle > 0) {
        const std::vector<LeafRange> chunk = scheduler_.assign(
            0, {idle, pool.filling_lanes(), done_ + pool.path_steps_done()}, now());
        assigned += path_steps(chunk, context_.jobs);
        pool.give(chunk);
        if (scheduler_.empty()) pool.close();
      }
      const bool is_late = Clock::now() >= control_.deadline;
      if (is_late && !saves_) {
        throw Interrupted(
            "the deadline has passed, and with no checkpoint the work so far is lost. Allow more "
            "time, or give a `checkpoint` to resume from.");
      }
      is_stopping_ = is_stopping_ || control_.is_interrupted() || is_late;
      if (is_stopping_ && !saves_) throw Interrupted();
      if (saves_ && !paused_at && (is_stopping_ || now() >= due)) {
        paused_at = now();
        pool.pause();
        if (others_ > 0) control_.ranks->send_to_others(Topic::Pause);
      }
      if (now() >= shown_at_ + progress_seconds) show_progress(assigned - pool.path_steps_done());
      has_ended = pool.wait(others_ > 0 ? leader_tick : lone_tick);
      answer_others(paused_at.has_value());
    }
    done_ += pool.path_steps_done();
    if (!saves_ && (is_stopping_ || control_.is_interrupted())) throw Interrupted();
    return paused_at;
  }

  void answer_others(bool is_pausing) {
    while (reports_ < others_) {
      const std::optional<Message> message = control_.ranks->poll();
      if (!message) return;
      if (message->topic == Topic::Interrupt) {
        is_stopping_ = true;
        continue;
      }
      ByteReader reader(message->bytes);
      if (message->topic == Topic::Report) {
        ++reports_;
      } else {
        const WorkRequest request{reader.number(), reader.number(), reader.real()};
        // The order to pause is already on its way, and will do for an answer.
        if (!is_pausing) assign_to(message->from, request);
      }
      store_.add(read_work(reader));
    }
  }

  void assign_to(std::size_t rank, const WorkRequest& request) {
    const std::vector<LeafRange> chunk = scheduler_.assign(rank, request, now());
    ByteWriter writer;
    writer.list(chunk);
    write_work(store_.take_paused(chunk), writer);
    control_.ranks->send(rank, Topic::Chunk, std::move(writer.bytes));
  }

  const RunContext& context_;
  const Control& control_;
  WorkStore& store_;
  std::size_t others_;
  bool saves_;
  double total_;
  RankScheduler scheduler_;
  Clock::time_point started_ = Clock::now();
  double done_ = 0;  // by its own pools
  double shown_ = 0;
  double shown_at_ = 0;
  std::size_t reports_ = 0;
  bool is_stopping_ = false;
};

// Gives the path-steps done in it.
double follow_round(const RunContext& context, const Control& control, double done_before) {
  Ranks& ranks = *control.ranks;
  Work work;
  WorkStore store(context.jobs, work, {});
  WorkerPool pool(context, store);
  const auto obey = [&](const Message& message) {
    if (message.topic == Topic::Pause) return pool.pause();
    ByteReader reader(message.bytes);
    const std::vector<LeafRange> chunk = reader.list<LeafRange>();
    store.add(read_work(reader));
    pool.give(chunk);
    if (chunk.empty()) pool.close();
  };
  bool has_told = false;
  do {
    if (control.is_interrupted() && !std::exchange(has_told, true)) ranks.send(0, Topic::Interrupt);
    if (const std::size_t idle = pool.idle(); idle > 0) {
      ByteWriter writer;
      writer.number(idle);
      writer.number(pool.filling_lanes());
      writer.real(done_before + pool.path_steps_done());
      write_work(store.take_complete_points(), writer);
      ranks.send(0, Topic::Ask, std::move(writer.bytes));
      obey(ranks.receive());
    } else if (const std::optional<Message> message = ranks.poll()) {
      obey(*message);
    }
  } while (!pool.wait(follower_tick));
  ByteWriter writer;
  write_work(work, writer);
  ranks.send(0, Topic::Report, std::move(writer.bytes));
  return pool.path_steps_done();
}

}  // namespace

void lead_rounds(const RunContext& context, const Control& control, const Work& work,
                 WorkStore& store) {
  Leader(context, control, store).run(work);
}

Work follow_rounds(const RunContext& context, const Control& control) {
  for (double done = 0;;) {
    done += follow_round(context, control, done);
    Message verdict = control.ranks->receive();
    // An order to pause may have crossed the report.
    if (verdict.topic == Topic::Pause) verdict = control.ranks->receive();
    if (verdict.topic == Topic::Resume) continue;
    ByteReader reader(verdict.bytes);
    return reader.at_end() ? Work() : read_work(reader);
  }
}

}  // namespace stiction::runtime
