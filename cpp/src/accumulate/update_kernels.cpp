#include "accumulate/update_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "accumulate/update_kernels.cpp"
#include <hwy/foreach_target.h>
// The rest is compiled once per vector target.
#include "image/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace faintly::HWY_NAMESPACE {

constexpr float least_emptiness = 1e-12F;

template <class D>
HWY_INLINE auto load_log_ratio(D d, const float* in, float limit) {
  const auto value = hn::LoadU(d, in);
  return clamp(d, hn::IfThenElseZero(hn::Eq(value, value), value), -limit, limit);
}

/// exp(min(value, 0)), or 0 well before it would turn subnormal.
template <class D, class V>
HWY_INLINE V exp_of_negative(D d, V value) {
  constexpr float least = -60;
  return hn::IfThenZeroElse(hn::Lt(value, hn::Set(d, least)),
                            bounded_exp(d, clamp(d, value, least, 0)));
}

template <class D, class V>
HWY_INLINE V store_weight(D d, const SubclassRows& rows, V prior, V ratio, int x) {
  const auto weight = hn::Mul(prior, ratio);
  if (rows.ratio != nullptr) hn::StoreU(ratio, d, rows.ratio + x);
  hn::StoreU(weight, d, rows.weight + x);
  return weight;
}

void update_pointwise_softmax(std::span<const SubclassRows> subclasses, float* scale, float* odds,
                              int count) {
  constexpr float limit = 1e30F;
  map_vectors(0, count, [=](auto d, int x) HWY_ATTR {
    auto total = hn::Zero(d), top = total;
    for (const auto& rows : subclasses) {
      const auto prior = hn::LoadU(d, rows.prior + x);
      const auto possible = hn::Gt(prior, hn::Set(d, 1e-30F));
      top =
          hn::Max(top, hn::IfThenElseZero(possible, load_log_ratio(d, rows.log_ratio + x, limit)));
      total = hn::Add(total, prior);
    }
    const auto one = hn::Set(d, 1.0F);
    const auto empty = hn::Max(hn::Sub(one, total), hn::Set(d, least_emptiness));
    auto denominator = hn::Mul(empty, exp_of_negative(d, hn::Neg(top)));
    for (const auto& rows : subclasses) {
      const auto ratio =
          exp_of_negative(d, hn::Sub(load_log_ratio(d, rows.log_ratio + x, limit), top));
      denominator =
          hn::Add(denominator, store_weight(d, rows, hn::LoadU(d, rows.prior + x), ratio, x));
    }
    hn::StoreU(hn::Div(one, denominator), d, scale + x);
    hn::StoreU(hn::Div(total, empty), d, odds + x);
  });
}

template <class Prior>
HWY_INLINE bool weigh_with(const Prior& prior_at, SubclassRows rows, float limit, TotalRows totals,
                           int count) {
  const hn::ScalableTag<float> whole;
  const hn::CappedTag<float, 1> single;
  const auto step = [=](auto d, int x) HWY_ATTR {
    const auto log_ratio = load_log_ratio(d, rows.log_ratio + x, limit);
    const auto prior = prior_at(d, x);
    const auto weight = store_weight(d, rows, prior, bounded_exp(d, log_ratio), x);
    hn::StoreU(hn::Add(hn::LoadU(d, totals.prior + x), prior), d, totals.prior + x);
    hn::StoreU(hn::Add(hn::LoadU(d, totals.weight + x), weight), d, totals.weight + x);
    return log_ratio;
  };
  auto top = hn::Zero(whole);
  int x = 0;
  for (; x + lanes(whole) <= count; x += lanes(whole)) top = hn::Max(top, step(whole, x));
  bool clipped = !hn::AllFalse(whole, hn::Ge(top, hn::Set(whole, limit)));
  for (; x < count; ++x) clipped |= hn::GetLane(step(single, x)) >= limit;
  return clipped;
}

bool weigh(SubclassRows rows, float limit, TotalRows totals, int count) {
  return weigh_with([=](auto d, int x) HWY_ATTR { return hn::LoadU(d, rows.prior + x); }, rows,
                    limit, totals, count);
}

template <int taps = 1>
HWY_INLINE bool predict_and_weigh_with(const PendingConvolution& pending, SubclassRows rows,
                                       float limit, TotalRows totals, int count) {
  if constexpr (taps < PendingConvolution::most_taps) {
    if (pending.taps > taps)
      return predict_and_weigh_with<taps + 2>(pending, rows, limit, totals, count);
  }
  const auto prior_at = [own = pending, rows](auto d, int x) HWY_ATTR {
    auto last = hn::Zero(d), prior = last;
    if (own.source == nullptr) {
      last = hn::LoadU(d, own.rows[taps - 1] + x);
    } else {
      for (int i = 0; i < taps; ++i)
        last = hn::MulAdd(hn::Set(d, own.across[i]), hn::LoadU(d, own.source + x + i - taps / 2),
                          last);
      hn::StoreU(last, d, own.rows[taps - 1] + x);
    }
    for (int i = 0; i < taps - 1; ++i)
      prior = hn::MulAdd(hn::Set(d, own.down[i]), hn::LoadU(d, own.rows[i] + x), prior);
    prior =
        hn::MulAdd(hn::Set(d, own.emergence.weight), hn::LoadU(d, own.emergence.row + x), prior);
    prior = hn::MulAdd(hn::Set(d, own.down[taps - 1]), last, prior);
    hn::StoreU(prior, d, rows.prior + x);
    for (const float* row : own.upcoming) __builtin_prefetch(row + x, 0, 2);
    return prior;
  };
  return weigh_with(prior_at, rows, limit, totals, count);
}

HWY_FLATTEN bool predict_and_weigh(const PendingConvolution& prediction, SubclassRows rows,
                                   float limit, TotalRows totals, int count) {
  return predict_and_weigh_with(prediction, rows, limit, totals, count);
}

void update_pointwise(TotalRows totals, float* scale, float* odds, int count) {
  map_vectors(0, count, [=](auto d, int x) HWY_ATTR {
    const auto one = hn::Set(d, 1.0F);
    const auto prior = hn::LoadU(d, totals.prior + x);
    const auto empty = hn::Max(hn::Sub(one, prior), hn::Set(d, least_emptiness));
    hn::StoreU(hn::Div(one, hn::Add(empty, hn::LoadU(d, totals.weight + x))), d, scale + x);
    hn::StoreU(hn::Div(prior, empty), d, odds + x);
  });
}

void update_windowed(WindowRows rows, float* scale, float* odds, int count) {
  map_vectors(0, count, [=](auto d, int x) HWY_ATTR {
    const auto one = hn::Set(d, 1.0F);
    const auto floor = hn::Max(hn::LoadU(d, rows.disappearance + x), hn::Set(d, least_emptiness));
    const auto empty = hn::Max(hn::Sub(one, hn::LoadU(d, rows.prior_sum + x)), floor);
    hn::StoreU(hn::Div(one, hn::Add(empty, hn::LoadU(d, rows.weight_sum + x))), d, scale + x);
    hn::StoreU(hn::Div(hn::LoadU(d, rows.prior + x), empty), d, odds + x);
  });
}

void posterior_row(const float* weight, const float* scale, float* out, int count) {
  map_vectors(0, count, [=](auto d, int x) HWY_ATTR {
    const auto product = hn::Mul(hn::LoadU(d, weight + x), hn::LoadU(d, scale + x));
    hn::StoreU(hn::Min(product, hn::Set(d, 1.0F)), d, out + x);
  });
}

}  // namespace faintly::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace faintly {

HWY_EXPORT(update_pointwise_softmax);
void update_pointwise_softmax(std::span<const SubclassRows> subclasses, float* scale, float* odds,
                              int count) {
  HWY_DYNAMIC_DISPATCH(update_pointwise_softmax)(subclasses, scale, odds, count);
}

HWY_EXPORT(weigh);
bool weigh(SubclassRows rows, float limit, TotalRows totals, int count) {
  return HWY_DYNAMIC_DISPATCH(weigh)(rows, limit, totals, count);
}

HWY_EXPORT(predict_and_weigh);
bool predict_and_weigh(const PendingConvolution& prediction, SubclassRows rows, float limit,
                       TotalRows totals, int count) {
  return HWY_DYNAMIC_DISPATCH(predict_and_weigh)(prediction, rows, limit, totals, count);
}

HWY_EXPORT(update_pointwise);
void update_pointwise(TotalRows totals, float* scale, float* odds, int count) {
  HWY_DYNAMIC_DISPATCH(update_pointwise)(totals, scale, odds, count);
}

HWY_EXPORT(update_windowed);
void update_windowed(WindowRows rows, float* scale, float* odds, int count) {
  HWY_DYNAMIC_DISPATCH(update_windowed)(rows, scale, odds, count);
}

HWY_EXPORT(posterior_row);
void posterior_row(const float* weight, const float* scale, float* out, int count) {
  HWY_DYNAMIC_DISPATCH(posterior_row)(weight, scale, out, count);
}

}  // namespace faintly
#endif
