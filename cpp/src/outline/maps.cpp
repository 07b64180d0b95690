#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "image/eigen.hpp"
#include "image/require.hpp"
#include "image/statistics.hpp"
#include "image/threads.hpp"
#include "outline/edges.hpp"
#include "outline/field.hpp"
#include "outline/measures.hpp"

namespace faintly::outline {
namespace {

void double_angle_maps(const Image& image, std::span<const MapJob> jobs, int threads) {
  Field field;
  field.compute(image, 1, threads);
  parallel_for(threads, static_cast<int>(jobs.size()), [&](int index, int /*worker*/) {
    const MapJob& job = jobs[index];
    std::vector<Term> real, imaginary;
    for (const auto& [x, y, weight] : rim_of(job.shape.cover, -job.shape.box.x, -job.shape.box.y)) {
      real.push_back({x, y, weight.real()});
      imaginary.push_back({x, y, weight.imag()});
    }
    job.add(field.real(), real);
    job.add(field.imaginary(), imaginary);
  });
}

/// One shape's weights on the edgel variances of one normal.
struct TraceTerms {
  std::vector<Term> across, along;
};

/// T = sum (|J n|^2 across(s) + |J t|^2 along(s)) / its value at s = 0. Chains have only a few
/// dozen different normals, so the shapes share one pair of planes for each.
std::map<std::pair<float, float>, std::vector<TraceTerms>> trace_terms(
    std::span<const MapJob> jobs) {
  std::map<std::pair<float, float>, std::vector<TraceTerms>> by_normal;
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    const Silhouette& shape = jobs[index].shape;
    const double flat = edgel_covariance(0).across;
    const Covariance total = centroid_covariance(
        shape.chain, std::vector(shape.chain.size(), Covariance{flat, 0, flat}));
    const auto jacobians = centroid_jacobians(shape.chain);
    for (std::size_t i = 0; i < shape.chain.size(); ++i) {
      const auto term = [&](const Vector& direction) {
        const Vector moved = Eigen::Matrix2d::Map(jacobians[i].data()).transpose() * direction;
        return Term{static_cast<int>(shape.chain[i].x), static_cast<int>(shape.chain[i].y),
                    static_cast<float>(moved.squaredNorm() / (total.xx + total.yy))};
      };
      const Vector& normal = shape.normals[i];
      auto& terms = by_normal[{normal.x(), normal.y()}];
      terms.resize(jobs.size());
      terms[index].across.push_back(term(normal));
      terms[index].along.push_back(term({normal.y(), -normal.x()}));
    }
  }
  return by_normal;
}

void trace_maps(ConstPlaneView image, std::span<const MapJob> jobs, std::optional<double> sigma,
                int threads) {
  const Gradient gradient = contrast_gradient(image);
  const Plane noise = sigma ? Plane(image.rows, image.columns, static_cast<float>(*sigma))
                            : clutter_level(gradient);
  Plane across(image.rows, image.columns), along = across;
  for (const auto& entry : trace_terms(jobs)) {
    parallel_bands(threads, image.rows, [&](int first, int end) {
      const auto [nx, ny] = entry.first;
      for (int y = first; y < end; ++y) {
        for (int x = 0; x < image.columns; ++x) {
          const float snr = std::abs(nx * gradient.x(y, x) + ny * gradient.y(y, x)) / noise(y, x);
          const EdgelVariances edgel = edgel_covariance(std::isnan(snr) ? 0 : snr);
          across(y, x) = static_cast<float>(edgel.across);
          along(y, x) = static_cast<float>(edgel.along);
        }
      }
    });
    parallel_for(threads, static_cast<int>(jobs.size()), [&](int index, int /*worker*/) {
      jobs[index].add(across, entry.second[index].across);
      jobs[index].add(along, entry.second[index].along);
    });
  }
}

void finish(const MapJob& job, const Mask& seen, bool standardise) {
  constexpr float none = std::numeric_limits<float>::quiet_NaN();
  const Plane scores(job.out.crop(job.anchors));
  as_array(job.out) = none;
  auto kept = as_array(job.out.crop(job.anchors));
  kept = as_array(scores.view());
  if (!seen.empty()) kept = (as_array(seen.view().crop(job.anchors)) != 0).select(kept, none);
  if (!standardise) return;
  const auto [count, sum, squares] = totals_of(job.out, 0);
  const double mean = sum / count, variance = squares / count - mean * mean;
  const double gain = variance > 1e-10 * mean * mean ? 1 / std::sqrt(variance) : 0;
  kept = (kept - static_cast<float>(mean)) * static_cast<float>(gain);
}

}  // namespace

Silhouette::Silhouette(const Mask& mask)
    : chain(boundary_chain(mask)),
      normals(outline::normals(chain)),
      centroid(outline::centroid(chain)) {
  const Vector anchor = (as_vector(centroid).array() + 0.5).floor();
  const auto [low, high] = bounds_of(chain);
  const Eigen::Vector2i corner = low.cast<int>(), size = (high - low).cast<int>().array() + 1;
  cover.resize(size.y(), size.x());
  as_array(cover.view()) =
      (as_array(mask.view().crop({corner.x(), corner.y(), size.x(), size.y()})) != 0).cast<float>();
  box = {corner.x() - static_cast<int>(anchor.x()), corner.y() - static_cast<int>(anchor.y()),
         size.x(), size.y()};
  centroid = as_point(as_vector(centroid) - anchor);
  for (Point& point : chain) point = as_point(as_vector(point) - anchor);
}

void score_maps(const FrameView& frame, std::span<const Mask> masks, std::span<const PlaneView> out,
                const MapOptions& options) {
  const auto usable = [](std::optional<double> value) {
    return !value || (*value > 1e-30 && *value < 1e30);
  };
  require(usable(options.grey_level) && usable(options.sigma),
          "grey_level and sigma must be finite and above 0");
  require(!options.sigma || options.measure == Measure::trace, "only the trace takes a sigma");
  const int threads = thread_count(options.threads);
  Image image;
  convert(frame, {}, image, threads);
  const Size size = size_of(image.pixels);
  require_planes("the maps", out, masks.size(), size);

  std::vector<MapJob> jobs;
  for (std::size_t index = 0; index < masks.size(); ++index) {
    const Silhouette shape(masks[index]);
    const Region box = shape.box;
    require(box.rows <= size.rows && box.columns <= size.columns, "shape ", index, " is ",
            Size{box.rows, box.columns}, ", larger than the image, ", size);
    jobs.push_back({shape,
                    {-box.x, -box.y, size.columns - box.columns + 1, size.rows - box.rows + 1},
                    out[index]});
    as_array(out[index]) = 0;
  }
  const double level = options.grey_level.value_or(grey_level(image.pixels));
  auto pixels = as_array(image.pixels.view());
  pixels = (pixels - image.pixels(size.rows / 2, size.columns / 2)) / static_cast<float>(level);

  const auto sigma = options.sigma ? std::optional(*options.sigma / level) : std::nullopt;
  switch (options.measure) {
    case Measure::double_angle: double_angle_maps(image, jobs, threads); break;
    case Measure::trace: trace_maps(image.pixels, jobs, sigma, threads); break;
    case Measure::matched: matched_maps(image.pixels, jobs, threads); break;
    case Measure::maryland: maryland_maps(image.pixels, jobs, threads); break;
    case Measure::likelihood_ratio: likelihood_ratio_maps(image.pixels, jobs, threads); break;
  }
  for (const MapJob& job : jobs) finish(job, image.seen, options.standardise);
}

}  // namespace faintly::outline
