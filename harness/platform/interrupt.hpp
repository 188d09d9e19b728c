#pragma once

#include <functional>
#include <stdexcept>

namespace invar2d::harness {

/// Unwinds the stack after Ctrl-C, so that half-written outputs are cleaned up.
class Interrupted : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// While it lives, Ctrl-C, SIGTERM and SIGHUP only raise a flag (another, seconds later, kills),
/// and a closed pipe or a file size limit is an error of the write.
class SignalGuard {
 public:
  SignalGuard();
  SignalGuard(const SignalGuard&) = delete;
  SignalGuard& operator=(const SignalGuard&) = delete;
  ~SignalGuard();
};

/// For a host that keeps the signals to itself. While it lives, `throw_if_interrupted` on this
/// thread calls `poll`, which may throw.
class InterruptPoll {
 public:
  explicit InterruptPoll(std::function<void()> poll);
  InterruptPoll(const InterruptPoll&) = delete;
  InterruptPoll& operator=(const InterruptPoll&) = delete;
  ~InterruptPoll();

 private:
  std::function<void()> poll_;
  const std::function<void()>* earlier_;
};

/// For the guard's handler. False if an earlier signal has gone unheeded for seconds.
[[nodiscard]] bool remember_signal(int signal);
void forget_signal();

/// The signal that asked the program to stop, or 0.
[[nodiscard]] int pending_signal();
/// For long loops. The run loop calls it in every step.
void throw_if_interrupted();

}  // namespace invar2d::harness
