#pragma once

#include <atomic>
#include <cstdint>

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace invar2d::detail {

/// Rounds to nearest and keeps subnormals while it lives, whatever mode the host runs in: linking
/// with -ffast-math makes a whole process flush them. Every entry to the library that computes,
/// and every worker task, starts with one.
class FloatMode {
 public:
  FloatMode() : host_(read()) {
    if ((host_ & unwanted) != 0) {
      write(host_ & ~unwanted);
    }
  }
  ~FloatMode() {
    if ((host_ & unwanted) != 0) {
      write(host_);
    }
  }
  FloatMode(const FloatMode&) = delete;
  FloatMode& operator=(const FloatMode&) = delete;
  FloatMode(FloatMode&&) = delete;
  FloatMode& operator=(FloatMode&&) = delete;

 private:
#if defined(__x86_64__) || defined(_M_X64)
  static constexpr std::uint64_t unwanted = 0xE040;  // MXCSR: flush, rounding, denormals-are-zero
  static std::uint64_t read() { return _mm_getcsr(); }
  static void write(std::uint64_t mode) {
    _mm_setcsr(static_cast<unsigned>(mode));
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }
#elif defined(__aarch64__)
  static constexpr std::uint64_t unwanted = 0x1C00000;  // FPCR: flush, rounding
  static std::uint64_t read() {
    std::uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void write(std::uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#elif defined(__wasm__)
  static constexpr std::uint64_t unwanted = 0;  // it has one mode
  static std::uint64_t read() { return 0; }
  static void write(std::uint64_t /*mode*/) {}
#else
#error "invar2d keeps its bits on x86-64, AArch64 and WebAssembly only"
#endif

  std::uint64_t host_;
};

}  // namespace invar2d::detail
