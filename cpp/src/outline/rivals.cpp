// The methods that Liu and Haralick compare with. The paper only outlines the two that use probes.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "image/eigen.hpp"
#include "image/threads.hpp"
#include "outline/measures.hpp"

namespace faintly::outline {
namespace {

constexpr std::array<float, 7> probe_levels{4, 8, 12, 16, 24, 32, 48};
constexpr std::array<Term, 4> probe_steps{{{1, 0}, {1, 1}, {0, 1}, {-1, 1}}};
using ProbePlanes = std::array<Plane, probe_steps.size()>;
using ProbeTerms = std::array<std::vector<Term>, probe_steps.size()>;

/// |I(p + step) - I(p - step)|.
ProbePlanes probes_of(ConstPlaneView image) {
  ProbePlanes planes;
  std::ranges::transform(probe_steps, planes.begin(), [&](Term step) {
    Plane plane = filtered(image, std::array{step, Term{-step.x, -step.y, -1}});
    as_array(plane.view()) = as_array(plane.view()).abs();
    return plane;
  });
  return planes;
}

/// The chain's points, by the step that is nearest their normal.
ProbeTerms probe_terms(const Silhouette& shape) {
  ProbeTerms terms;
  for (std::size_t i = 0; i < shape.chain.size(); ++i) {
    const double eighths =
        std::atan2(shape.normals[i].y(), shape.normals[i].x()) * 4 / std::numbers::pi;
    terms[(std::lround(eighths) + 4) % 4].push_back(
        {static_cast<int>(shape.chain[i].x), static_cast<int>(shape.chain[i].y)});
  }
  return terms;
}

/// 1 where low < probe <= high.
Plane hits_of(const Plane& probes, float low, float high = INFINITY) {
  Plane hits = probes;
  auto values = as_array(hits.view());
  values = (values > low && values <= high).cast<float>();
  return hits;
}

/// The hits' share of a window, kept off 0 and 1 as by one more hit in each of `bins`.
Plane rates_of(const Plane& hits, int radius, int bins) {
  const auto area = static_cast<float>((2 * radius + 1) * (2 * radius + 1));
  Plane rates = box_mean(hits, radius);
  as_array(rates.view()) = (as_array(rates.view()) * area + 1) / (area + static_cast<float>(bins));
  return rates;
}

constexpr int rate_steps = 256;

/// (k, j) is -log P(k or more of `trials`), at the rate (j / rate_steps)^2.
Plane binomial_surprise(int trials) {
  Plane table(trials + 1, rate_steps + 2);
  for (int j = 1; j < rate_steps; ++j) {
    const double rate = std::pow(static_cast<double>(j) / rate_steps, 2);
    double log_term = trials * std::log(rate), tail_over_term = 1;
    for (int k = trials; k > 0; --k) {
      table(k, j) = static_cast<float>(-log_term - std::log(tail_over_term));
      const double ratio = k * (1 - rate) / ((trials - k + 1) * rate);
      log_term += std::log(ratio);
      tail_over_term = 1 + tail_over_term / ratio;
      if (tail_over_term > 1e30) break;  // The tail is 1 from here on.
    }
  }
  return table;
}

template <class Body>
void each_job(std::span<const MapJob> jobs, int threads, const Body& body) {
  parallel_for(threads, static_cast<int>(jobs.size()),
               [&](int index, int /*worker*/) { body(jobs[index]); });
}

}  // namespace

// The filter is level along runs, so on sums along the rows it needs only the runs' ends.
void matched_maps(ConstPlaneView image, std::span<const MapJob> jobs, int threads) {
  constexpr int surround = 3;
  Plane sums(image.rows + 2 * surround, image.columns + 2 * surround + 1);
  const Padded padded(image, surround);
  for (int y = 0; y < sums.rows(); ++y) {
    const float* row = padded.view().row(y - surround) - surround;
    std::partial_sum(row, row + sums.columns() - 1, sums.row(y) + 1);
  }
  each_job(jobs, threads, [&](const MapJob& job) {
    const Region box = job.shape.box;
    Array<float> weights = Array<float>::Zero(box.rows + 2 * surround, box.columns + 2 * surround);
    weights.block(surround, surround, box.rows, box.columns) = as_array(job.shape.cover.view());
    weights -= weights.mean();
    weights /= weights.matrix().norm();
    std::vector<Term> terms;
    for (int y = 0; y < weights.rows(); ++y) {
      for (int x = 0; x <= weights.cols(); ++x) {
        const float fall =
            (x > 0 ? weights(y, x - 1) : 0) - (x < weights.cols() ? weights(y, x) : 0);
        if (fall != 0) terms.push_back({box.x + x, box.y + y, fall});
      }
    }
    job.add(sums, terms);
    as_array(job.out) = as_array(job.out).abs();
  });
}

void maryland_maps(ConstPlaneView image, std::span<const MapJob> jobs, int threads) {
  const ProbePlanes probes = probes_of(image);
  std::array<ProbePlanes, probe_levels.size()> hits, rates;
  for (std::size_t level = 0; level < probe_levels.size(); ++level) {
    for (std::size_t step = 0; step < probes.size(); ++step) {
      hits[level][step] = hits_of(probes[step], probe_levels[level]);
      rates[level][step] = rates_of(hits[level][step], 30, 2);
    }
  }
  each_job(jobs, threads, [&](const MapJob& job) {
    const ProbeTerms terms = probe_terms(job.shape);
    const auto trials = static_cast<int>(job.shape.chain.size());
    const Plane surprise = binomial_surprise(trials);
    Plane count, rate;
    for (std::size_t level = 0; level < probe_levels.size(); ++level) {
      count.assign(image.rows, image.columns, 0);
      rate.assign(image.rows, image.columns, 0);
      for (std::size_t step = 0; step < terms.size(); ++step) {
        add_terms(hits[level][step], terms[step], job.anchors, count);
        as_array(rate.view()) += static_cast<float>(terms[step].size()) /
                                 static_cast<float>(trials) * as_array(rates[level][step].view());
      }
      as_array(rate.view()) = as_array(rate.view()).sqrt() * rate_steps;
      for (int y = 0; y < image.rows; ++y) {
        for (int x = 0; x < image.columns; ++x) {
          const int below = static_cast<int>(rate(y, x));
          const float* pair = surprise.row(static_cast<int>(count(y, x))) + below;
          const float value =
              pair[0] + (rate(y, x) - static_cast<float>(below)) * (pair[1] - pair[0]);
          job.out(y, x) = std::max(job.out(y, x), value);
        }
      }
    }
  });
}

void likelihood_ratio_maps(ConstPlaneView image, std::span<const MapJob> jobs, int threads) {
  constexpr int bins = probe_levels.size() + 1;
  ProbePlanes ratios = probes_of(image);
  for (Plane& plane : ratios) {
    const Plane probes = plane;
    as_array(plane.view()) = 0;
    for (int bin = 0; bin < bins; ++bin) {
      const Plane hits = hits_of(probes, bin > 0 ? probe_levels[bin - 1] : -1,
                                 bin + 1 < bins ? probe_levels[bin] : INFINITY);
      as_array(plane.view()) -=
          as_array(hits.view()) * (bins * as_array(rates_of(hits, 60, bins).view())).log();
    }
  }
  each_job(jobs, threads, [&](const MapJob& job) {
    const ProbeTerms terms = probe_terms(job.shape);
    for (std::size_t step = 0; step < terms.size(); ++step) job.add(ratios[step], terms[step]);
  });
}

}  // namespace faintly::outline
