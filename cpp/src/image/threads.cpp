#include "image/threads.hpp"

#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "image/require.hpp"

namespace faintly {
namespace {

/// The helpers of one calling thread. The caller works too, and waits only for helpers that have
/// joined in, so a helper that is slow to wake delays nothing.
class Pool {
 public:
  ~Pool() {
    stopping_ = true;
    announce();
    for (auto& helper : helpers_) helper.join();
  }

  [[nodiscard]] bool busy() const { return open_; }
  [[nodiscard]] bool inherited() const { return process_ != getpid(); }

  void run(int threads, int count, detail::Task task, const void* context) {
    while (std::ssize(helpers_) + 1 < threads) {
      helpers_.emplace_back(&Pool::serve, this, static_cast<int>(helpers_.size()) + 1);
    }
    job_ = {task, context, count, threads};
    if (std::ssize(shares_) < threads) shares_ = std::vector<Share>(threads);
    for (int worker = 0; worker < threads; ++worker) shares_[worker].next = first_of(worker);
    open_ = true;
    announce();
    work(0);
    open_ = false;
    while (working_ != 0) std::this_thread::yield();
    if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  }

 private:
  struct Job {
    detail::Task task = nullptr;
    const void* context = nullptr;
    int count = 0;
    int threads = 0;
  };

  struct alignas(64) Share {
    std::atomic<int> next = 0;
  };

  [[nodiscard]] int first_of(int worker) const {
    return static_cast<int>(std::int64_t{job_.count} * worker / job_.threads);
  }

  void announce() {
    {
      const std::scoped_lock lock(mutex_);
      ++generation_;
    }
    wake_.notify_all();
  }

  void work(int worker) {
    try {
      // Its own share first, which is the part of the frame that its cache holds from the last
      // loop.
      for (int turn = 0; turn < job_.threads; ++turn) {
        const int owner = (worker + turn) % job_.threads;
        for (int index = shares_[owner].next++; index < first_of(owner + 1);
             index = shares_[owner].next++) {
          if (worker == 0) check_interrupt();
          job_.task(job_.context, index, worker);
        }
      }
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!error_) error_ = std::current_exception();
      for (int owner = 0; owner < job_.threads; ++owner) shares_[owner].next = job_.count;
    }
  }

  void serve(int worker) {
    for (std::uint64_t seen = 0;;) {
      await_news(seen);
      seen = generation_;
      if (stopping_) return;
      ++working_;
      if (open_ && worker < job_.threads) work(worker);
      --working_;
    }
  }

  void await_news(std::uint64_t seen) {
    // A frame's stages follow one another sooner than a sleeping thread wakes.
    const auto patience = std::chrono::steady_clock::now() + std::chrono::microseconds(300);
    while (std::chrono::steady_clock::now() < patience) {
      if (generation_ != seen) return;
      std::this_thread::yield();
    }
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [&] { return generation_ != seen; });
  }

  pid_t process_ = getpid();
  std::vector<std::thread> helpers_;
  Job job_;
  std::exception_ptr error_;
  std::vector<Share> shares_;
  std::atomic<int> working_ = 0;
  std::atomic<bool> open_ = false;
  std::atomic<bool> stopping_ = false;
  std::atomic<std::uint64_t> generation_ = 0;
  std::mutex mutex_;
  std::condition_variable wake_;
};

/// A forked child has none of its parent's helpers, so it must not join them.
struct PoolDeleter {
  void operator()(Pool* pool) const {
    if (!pool->inherited()) delete pool;
  }
};

Pool& own_pool() {
  thread_local std::unique_ptr<Pool, PoolDeleter> pool;
  if (!pool || pool->inherited()) pool.reset(new Pool);
  return *pool;
}

}  // namespace

int thread_count(int requested) {
  require(requested >= 0 && requested <= limits::threads, "threads must be from 1 to ",
          limits::threads, ", or 0 for all cores, not ", requested);
  if (requested > 0) return requested;
#ifdef __linux__
  cpu_set_t usable;
  if (sched_getaffinity(0, sizeof usable, &usable) == 0) return CPU_COUNT(&usable);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void detail::run_parallel(int threads, int count, Task task, const void* context) {
  if (threads > 1 && count > 1) {
    if (Pool& pool = own_pool(); !pool.busy()) {
      pool.run(std::min(threads, count), count, task, context);
      return;
    }
  }
  for (int index = 0; index < count; ++index) {
    check_interrupt();
    task(context, index, 0);
  }
}

}  // namespace faintly
