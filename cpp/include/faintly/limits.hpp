#pragma once

#include <cstdint>

/// Input past these is refused with std::invalid_argument, before any large allocation.
namespace faintly::limits {

inline constexpr int frame_side = 65536;
inline constexpr std::int64_t frame_pixels = std::int64_t{1} << 28;
inline constexpr int template_side = 4096;
inline constexpr int bank_planes = 16384;  ///< Filters x terms x channels.
inline constexpr int subclasses = 256;
inline constexpr int velocity_reach = 8;
inline constexpr int motion_radius = 256;  ///< Of a step, a jump and the update's window.
inline constexpr std::int64_t state_values = std::int64_t{1} << 31;  ///< States x pixels.
inline constexpr int labels = 256;
inline constexpr int label_bytes = 1024;
inline constexpr int appearances = 4096;
inline constexpr int verifier_centres = 4096;
inline constexpr int lag = 64;
inline constexpr int speed = 1024;
inline constexpr std::int64_t model_bytes = std::int64_t{256} << 20;
inline constexpr int model_parts = 1 << 23;  ///< Its JSON's lists, objects and texts.
inline constexpr int threads = 1024;

}  // namespace faintly::limits
