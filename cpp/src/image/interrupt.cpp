#include "faintly/interrupt.hpp"

#include <chrono>
#include <utility>

#include "image/threads.hpp"

namespace faintly {
namespace {

using Clock = std::chrono::steady_clock;
constexpr auto interval = std::chrono::milliseconds(100);

thread_local void (*current_check)() = nullptr;
constinit thread_local Clock::time_point next_check;  // NOLINT(bugprone-throwing-static-*)

}  // namespace

InterruptCheck::InterruptCheck(void (*check)()) : earlier_(std::exchange(current_check, check)) {
  next_check = Clock::now() + interval;
}

InterruptCheck::~InterruptCheck() { current_check = earlier_; }

void check_interrupt() {
  if (current_check == nullptr || Clock::now() < next_check) return;
  next_check = Clock::now() + interval;
  current_check();
}

}  // namespace faintly
