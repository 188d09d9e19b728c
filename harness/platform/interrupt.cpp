#include "platform/interrupt.hpp"

#include <atomic>
#include <ctime>
#include <utility>

namespace invar2d::harness {
namespace {

// Signals belong to the whole process, so this state does too.
std::atomic<int> raised_signal{0};
std::atomic<std::time_t> raised_at{0};

thread_local const std::function<void()>* host_poll = nullptr;

}  // namespace

bool remember_signal(int signal) {
  const std::time_t now = std::time(nullptr);
  if (raised_signal.exchange(signal) == 0) {
    raised_at = now;
  }
  // Tools such as `timeout` send each signal twice.
  return now <= raised_at + 1;
}

void forget_signal() { raised_signal = 0; }

int pending_signal() { return raised_signal.load(std::memory_order_relaxed); }

InterruptPoll::InterruptPoll(std::function<void()> poll)
    : poll_(std::move(poll)), earlier_(std::exchange(host_poll, &poll_)) {}

InterruptPoll::~InterruptPoll() { host_poll = earlier_; }

void throw_if_interrupted() {
  if (pending_signal() != 0) {
    throw Interrupted("interrupted");
  }
  if (host_poll != nullptr) {
    (*host_poll)();
  }
}

}  // namespace invar2d::harness
