// Counts in the C allocator, since operator new, Eigen, FFTW and Highway all end there.
#include "allocations.hpp"

#include <atomic>
#include <cerrno>
#include <cstddef>

#ifdef __GLIBC__

namespace {

std::atomic<std::int64_t> count = 0;

void* counted(void* memory) {
  count.fetch_add(1, std::memory_order_relaxed);
  return memory;
}

}  // namespace

extern "C" {

void* __libc_malloc(std::size_t bytes);
void* __libc_calloc(std::size_t items, std::size_t bytes);
void* __libc_realloc(void* memory, std::size_t bytes);
void* __libc_memalign(std::size_t alignment, std::size_t bytes);

void* malloc(std::size_t bytes) noexcept { return counted(__libc_malloc(bytes)); }
void* calloc(std::size_t items, std::size_t bytes) noexcept {
  return counted(__libc_calloc(items, bytes));
}
void* realloc(void* memory, std::size_t bytes) noexcept {
  return counted(__libc_realloc(memory, bytes));
}
void* memalign(std::size_t alignment, std::size_t bytes) noexcept {
  return counted(__libc_memalign(alignment, bytes));
}
void* aligned_alloc(std::size_t alignment, std::size_t bytes) noexcept {
  return memalign(alignment, bytes);
}
int posix_memalign(void** memory, std::size_t alignment, std::size_t bytes) noexcept {
  *memory = memalign(alignment, bytes);
  return *memory == nullptr ? ENOMEM : 0;
}
}

std::int64_t bench::allocations() { return count; }

#else

std::int64_t bench::allocations() { return -1; }

#endif
