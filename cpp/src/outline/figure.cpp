#include "outline/figure.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "image/eigen.hpp"
#include "image/require.hpp"
#include "image/threads.hpp"
#include "outline/edges.hpp"
#include "outline/planes.hpp"
#include "outline/polygon.hpp"

namespace faintly::outline {
namespace {

int nearest(double place) { return static_cast<int>(std::floor(place + 0.5)); }

void complete(Figure& figure) {
  const Drawing drawing = draw(figure.shape->polygon, figure.pose);
  const int x = nearest(drawing.centroid.x), y = nearest(drawing.centroid.y);
  figure.centroid = {drawing.centroid.x - x, drawing.centroid.y - y};
  figure.centre = {(drawing.width - 1) / 2 - x, (drawing.height - 1) / 2 - y};
  figure.width = drawing.width;
  figure.height = drawing.height;
  figure.rim = rim_of(drawing.cover, x, y);
  require(!figure.rim.empty(), "the shape '", figure.shape->name, "' is too thin to draw");
  figure.rim.shrink_to_fit();
  figure.sketch = sketch_of(figure.rim);
}

}  // namespace

std::vector<Figure> figures_of(const Outlines& outlines, int threads) {
  std::vector<Figure> figures;
  for (const Shape& shape : outlines.shapes) {
    for (const Pose pose : shape.poses()) {
      Figure& figure = figures.emplace_back();
      figure.shape = &shape;
      figure.pose = pose;
    }
  }
  parallel_for(threads, static_cast<int>(figures.size()),
               [&](int index, int /*worker*/) { complete(figures[index]); });
  return figures;
}

float echo(const Figure& seen, const Figure& other, int dx, int dy) {
  float sum = 0;
  auto next = seen.rim.begin();
  for (const RimPixel& pixel : other.rim) {
    const std::pair place(pixel.y + dy, pixel.x + dx);
    while (next != seen.rim.end() && std::pair(next->y, next->x) < place) ++next;
    if (next == seen.rim.end()) break;
    if (std::pair(next->y, next->x) == place)
      sum += (next->weight * std::conj(pixel.weight)).real();
  }
  return sum;
}

Covariance centroid_covariance(const Figure& figure, ConstPlaneView image, Point centroid) {
  const auto points = resampled(posed(figure.shape->polygon, figure.pose));
  const auto across = normals(points);

  constexpr int margin = 5;  // The gradient's and the clutter's windows.
  const auto [low, high] = bounds_of(points);
  const auto column = [&](double x) {
    return std::clamp(nearest(centroid.x + x), 0, image.columns - 1);
  };
  const auto row = [&](double y) { return std::clamp(nearest(centroid.y + y), 0, image.rows - 1); };
  const int left = column(low.x() - margin), top = row(low.y() - margin);
  Plane near(image.crop(
      {left, top, column(high.x() + margin) + 1 - left, row(high.y() + margin) + 1 - top}));
  as_array(near.view()) /= grey_level(near);
  const Gradient gradient = contrast_gradient(near);
  const Plane clutter = clutter_level(gradient);

  std::vector<Covariance> covariances;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const int x = nearest(centroid.x + points[i].x) - left;
    const int y = nearest(centroid.y + points[i].y) - top;
    const Vector& n = across[i];
    const bool in_view = x >= 0 && y >= 0 && x < near.columns() && y < near.rows();
    const double snr =
        in_view ? std::abs(n.dot(Vector(gradient.x(y, x), gradient.y(y, x)))) / clutter(y, x) : 0;
    const EdgelVariances edgel = edgel_covariance(std::isfinite(snr) ? snr : 0);
    const double more = edgel.across - edgel.along;
    covariances.push_back({edgel.along + more * n.x() * n.x(), more * n.x() * n.y(),
                           edgel.along + more * n.y() * n.y()});
  }
  return centroid_covariance(points, covariances);
}

}  // namespace faintly::outline
