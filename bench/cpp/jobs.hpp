#pragma once

#include <filesystem>
#include <functional>

namespace bench {

struct Setup {
  std::filesystem::path folder;  ///< Holds the job's inputs.
  int threads = 1;
};

/// One call of a job. It returns a sample of its result, or the number of its detections.
using Call = std::function<double()>;

// The public interface.
Call correlate(const Setup& setup);
Call ncc(const Setup& setup);
Call psr(const Setup& setup);
Call update(const Setup& setup);
Call stream(const Setup& setup);
Call recording(const Setup& setup);

/// The transforms of `correlate`'s tiles, with nothing between them.
Call transforms(const Setup& setup);
/// The stages of `stream`: its filters' correlation, its recursion, and the step that adds the
/// recursion's evidence to the scores, which only faint objects need.
Call stream_correlation(const Setup& setup);
Call stream_recursion(const Setup& setup);
Call stream_evidence(const Setup& setup);

}  // namespace bench
