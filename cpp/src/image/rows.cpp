#include "image/rows.hpp"

#include <array>
#include <limits>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/rows.cpp"
#include <hwy/foreach_target.h>
// The rest is compiled once per vector target.
#include <hwy/contrib/math/math-inl.h>

#include "image/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace faintly::HWY_NAMESPACE {

/// With the number of taps known, their rows and weights stay in registers.
template <class T, std::size_t... index>
HWY_INLINE void sum_few(const Tap<T>* taps, T* out, int count, Upcoming upcoming,
                        std::index_sequence<index...> /*all*/) {
  const std::array<Tap<T>, sizeof...(index)> own{taps[index]...};
  const auto* fetched = static_cast<const T*>(upcoming.row);
  map_vectors<T>(0, count, [=](auto d, int x) HWY_ATTR {
    auto sum = hn::Zero(d);
    ((sum = hn::MulAdd(hn::Set(d, own[index].weight), hn::LoadU(d, own[index].row + x), sum)), ...);
    hn::StoreU(sum, d, out + x);
    if (fetched != nullptr) __builtin_prefetch(fetched + x, 0, 2);
  });
}

template <class T>
HWY_INLINE void sum_many(std::span<const Tap<T>> taps, T* out, int count) {
  const hn::ScalableTag<T> d;
  const int n = lanes(d);
  int x = 0;
  // Four sums at once hide the latency of the additions.
  for (; x + 4 * n <= count; x += 4 * n) {
    auto a = hn::Zero(d), b = a, c = a, e = a;
    for (const auto& tap : taps) {
      const auto weight = hn::Set(d, tap.weight);
      const T* in = tap.row + x;
      a = hn::MulAdd(weight, hn::LoadU(d, in), a);
      b = hn::MulAdd(weight, hn::LoadU(d, in + n), b);
      c = hn::MulAdd(weight, hn::LoadU(d, in + 2 * n), c);
      e = hn::MulAdd(weight, hn::LoadU(d, in + 3 * n), e);
    }
    hn::StoreU(a, d, out + x);
    hn::StoreU(b, d, out + x + n);
    hn::StoreU(c, d, out + x + 2 * n);
    hn::StoreU(e, d, out + x + 3 * n);
  }
  map_vectors<T>(x, count, [=](auto tag, int at) HWY_ATTR {
    auto sum = hn::Zero(tag);
    for (const auto& tap : taps)
      sum = hn::MulAdd(hn::Set(tag, tap.weight), hn::LoadU(tag, tap.row + at), sum);
    hn::StoreU(sum, tag, out + at);
  });
}

template <class T, std::size_t known = 1>
HWY_INLINE void sum_taps(std::span<const Tap<T>> taps, T* out, int count, Upcoming upcoming) {
  if constexpr (known > 10) {
    sum_many(taps, out, count);
  } else if (taps.size() == known) {
    sum_few(taps.data(), out, count, upcoming, std::make_index_sequence<known>());
  } else {
    sum_taps<T, known + 1>(taps, out, count, upcoming);
  }
}

void weighted_sum_float(std::span<const Tap<float>> taps, float* out, int count,
                        Upcoming upcoming) {
  sum_taps(taps, out, count, upcoming);
}

void weighted_sum_double(std::span<const Tap<double>> taps, double* out, int count) {
  sum_taps(taps, out, count, {});
}

void multiply_rows(const float* a, const float* b, float* out, int count, float least) {
  map_vectors(0, count, [=](auto d, int x) HWY_ATTR {
    const auto product = hn::Mul(hn::LoadU(d, a + x), hn::LoadU(d, b + x));
    hn::StoreU(hn::IfThenZeroElse(hn::Lt(product, hn::Set(d, least)), product), d, out + x);
  });
}

void scaled_log(const float* in, float gain, float* out, int count) {
  map_vectors(0, count, [=](auto d, int x) HWY_ATTR {
    using Range = std::numeric_limits<float>;
    const auto value = hn::Mul(hn::LoadU(d, in + x), hn::Set(d, gain));
    hn::StoreU(hn::Log(d, clamp(d, value, Range::min(), Range::max())), d, out + x);
  });
}

void add_pairs(const float* in, float* out, int count) {
  map_vectors(0, count, [=](auto d, int x) HWY_ATTR {
    auto even = hn::Zero(d), odd = even;
    hn::LoadInterleaved2(d, in + 2 * x, even, odd);
    hn::StoreU(hn::Add(even, odd), d, out + x);
  });
}

void double_pixels(const float* in, float* out, int count) {
  map_vectors(0, count, [=](auto d, int x) HWY_ATTR {
    const auto own = hn::Mul(hn::LoadU(d, in + x), hn::Set(d, 0.75F));
    const auto quarter = hn::Set(d, 0.25F);
    hn::StoreInterleaved2(hn::MulAdd(hn::LoadU(d, in + x - 1), quarter, own),
                          hn::MulAdd(hn::LoadU(d, in + x + 1), quarter, own), d, out + 2 * x);
  });
}

}  // namespace faintly::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faintly {

HWY_EXPORT(weighted_sum_float);
void weighted_sum(std::span<const Tap<float>> taps, float* out, int count, Upcoming upcoming) {
  HWY_DYNAMIC_DISPATCH(weighted_sum_float)(taps, out, count, upcoming);
}

HWY_EXPORT(weighted_sum_double);
void weighted_sum(std::span<const Tap<double>> taps, double* out, int count) {
  HWY_DYNAMIC_DISPATCH(weighted_sum_double)(taps, out, count);
}

HWY_EXPORT(multiply_rows);
void multiply_rows(const float* a, const float* b, float* out, int count, float least) {
  HWY_DYNAMIC_DISPATCH(multiply_rows)(a, b, out, count, least);
}

HWY_EXPORT(scaled_log);
void scaled_log(const float* in, float gain, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(scaled_log)(in, gain, out, count);
}

HWY_EXPORT(add_pairs);
void add_pairs(const float* in, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(add_pairs)(in, out, count);
}

HWY_EXPORT(double_pixels);
void double_pixels(const float* in, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(double_pixels)(in, out, count);
}

}  // namespace faintly
#endif
