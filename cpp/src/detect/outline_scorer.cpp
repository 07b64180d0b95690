#include "detect/outline_scorer.hpp"

#include <stdexcept>

namespace faintly {

std::unique_ptr<Scorer> make_outline_scorer(const Outlines& /*outlines*/, int /*threads*/) {
  throw std::invalid_argument("this build cannot score outlines");
}

}  // namespace faintly
