#pragma once

#include <cstdint>

namespace bench {

/// How often any thread has asked the heap for memory, or -1 where that cannot be counted.
std::int64_t allocations();

}  // namespace bench
