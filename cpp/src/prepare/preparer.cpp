#include "prepare/preparer.hpp"

#include <algorithm>
#include <utility>

#include "image/eigen.hpp"
#include "image/require.hpp"
#include "prepare/spikes.hpp"

namespace faintly {

namespace {

bool same_pixels(const Image& a, const Image& b) {
  bool same = a.sensors() == b.sensors();
  for (int index = 0; same && index < a.sensors(); ++index) {
    same =
        (as_array(a.sensor(index).pixels.view()) == as_array(b.sensor(index).pixels.view())).all();
  }
  return same;
}

bool is_blank(const Image& image) {
  return image.sensors() == 1 && (as_array(image.pixels.view()) == image.pixels(0, 0)).all();
}

}  // namespace

Preparer::Preparer(Options options)
    : options_(std::move(options)), camera_(options_.threads), background_(options_.threads) {
  require(options_.mask.empty() || (as_array(std::as_const(options_.mask).view()) != 0).any(),
          "the mask leaves out every pixel: it must be true where to look");
}

std::shared_ptr<Image> Preparer::spare_image() {
  const auto found =
      std::ranges::find(images_, 1, [](const auto& image) { return image.use_count(); });
  return found != images_.end() ? *found : images_.emplace_back(std::make_shared<Image>());
}

Scene Preparer::prepare(const FrameView& frame) {
  const std::shared_ptr<Image> image = spare_image();
  convert(frame, options_.mask, *image, options_.threads);
  if (options_.without_spikes) remove_spikes(*image, options_.threads);
  Scene scene{.image = image};
  if (!options_.stills && last_ && size_of(last_->pixels) == size_of(image->pixels)) {
    if (same_pixels(*last_, *image)) return {.image = last_, .continuity = Continuity::repeated};
    // A lost signal is a cut. Less the background, it would show the scene's negative.
    if (!is_blank(*image) && !is_blank(*last_)) scene.continuity = Continuity::next;
  }
  last_ = image;
  backdrop_ = {};
  if (!options_.stills) follow(scene);
  return scene;
}

void Preparer::follow(Scene& scene) {
  const ConstPlaneView pixels = scene.image->pixels;
  CameraStep step;
  if (scene.continuity == Continuity::first) {
    camera_.restart(pixels);
  } else {
    const Eigen::Vector2d rest = background_.rest();
    step = camera_.follow(pixels, background_.canvas(), rest);
    scene.dx = rest.x() - step.shift.x();
    scene.dy = rest.y() - step.shift.y();
    if (step.cut) scene = {.image = scene.image};
  }
  if (!options_.background) return;
  if (scene.continuity == Continuity::first || step.stale) {
    background_.restart(pixels);
    return;
  }
  background_.follow(pixels, step);
  backdrop_ = {background_.expected(), background_.age(),
               scene.dx != 0 || scene.dy != 0 || step.gain != 1};
}

void Preparer::learn(std::span<const Region> objects) {
  if (options_.background && !options_.stills) background_.learn(last_->pixels, objects);
}

}  // namespace faintly
