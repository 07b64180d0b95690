#pragma once

namespace faintly {

/// While it lives, long calls on this thread run `check` about ten times a second, on this thread.
/// If that throws, the call ends with its exception. An interrupted Accumulator forgets its past.
class InterruptCheck {
 public:
  explicit InterruptCheck(void (*check)());
  InterruptCheck(const InterruptCheck&) = delete;
  InterruptCheck& operator=(const InterruptCheck&) = delete;
  ~InterruptCheck();

 private:
  void (*earlier_)();
};

}  // namespace faintly
