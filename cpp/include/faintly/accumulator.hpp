#pragma once

#include <memory>
#include <span>

#include "faintly/motion.hpp"
#include "faintly/plane.hpp"

namespace faintly {

/// The multi-frame recursion: the probability that each pixel holds an object of each subclass.
///
///   predict   P_k = b e_k + sum_j F[j,k] conv(K_j, (1 - q) Q_j)
///   update    Q_j = P_j L_j / (Z + box[sum_k P_k L_k]),   Z = max(1 - box[P], q)
///
/// The box has the radius `window`, and holds at most one object. A window of 0 gives the
/// pointwise update, with Z = 1 - P. The recursion starts from Q_j = b e_j / q.
class Accumulator {
 public:
  /// `threads` = 0 takes all usable cores.
  explicit Accumulator(Motion motion, int window = 0, int threads = 0);
  Accumulator(Accumulator&& other) noexcept;
  Accumulator& operator=(Accumulator&& other) noexcept;
  ~Accumulator();

  /// Takes log L of each subclass, where NaN says nothing. `posterior`, if given, receives Q of
  /// each subclass, summed over its velocities.
  void update(std::span<const ConstPlaneView> log_ratios,
              std::span<const PlaneView> posterior = {});

  /// log(P / (Z b)) at the last update, with b the mean emergence: what the earlier frames say.
  void evidence(PlaneView out) const;

  [[nodiscard]] const Motion& motion() const;
  /// Applies from the next update on. The numbers of subclasses and velocities must stay.
  void set_motion(Motion motion);
  /// Changes the emergence alone, at no cost.
  void set_emergence(Rate emergence);

  /// Moves all that is remembered, as when the camera pans. What comes into view starts afresh.
  void shift(int dx, int dy);
  /// Forgets the past, and the frames' size.
  void reset();

  /// The frames' size, or 0 before the first.
  [[nodiscard]] int rows() const;
  [[nodiscard]] int columns() const;

 private:
  class Recursion;
  std::unique_ptr<Recursion> recursion_;
};

}  // namespace faintly
