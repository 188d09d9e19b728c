#include "platform/interrupt.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <ctime>

namespace invar2d::harness {
namespace {

// Signals belong to the whole process, so this state does too.
constexpr std::array guarded_signals{SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
std::array<struct sigaction, guarded_signals.size()> earlier_handlers;
std::atomic<int> raised_signal{0};
std::atomic<std::time_t> raised_at{0};

void remember_signal(int signal) {
  const std::time_t now = std::time(nullptr);
  if (raised_signal.exchange(signal) == 0) {
    raised_at = now;
  } else if (now > raised_at + 1) {
    // Not at once, as tools such as `timeout` send each signal twice.
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

}  // namespace

SignalGuard::SignalGuard() {
  raised_signal = 0;
  for (std::size_t k = 0; k < guarded_signals.size(); ++k) {
    const int signal = guarded_signals[k];
    sigaction(signal, nullptr, &earlier_handlers[k]);
    // A shell has its background jobs ignore Ctrl-C, and that should stay so.
    if (earlier_handlers[k].sa_handler == SIG_IGN) {
      continue;
    }
    const bool stops = signal != SIGPIPE && signal != SIGXFSZ;
    struct sigaction action {};
    action.sa_handler = stops ? remember_signal : SIG_IGN;
    sigaction(signal, &action, nullptr);
  }
}

SignalGuard::~SignalGuard() {
  for (std::size_t k = 0; k < guarded_signals.size(); ++k) {
    sigaction(guarded_signals[k], &earlier_handlers[k], nullptr);
  }
  raised_signal = 0;
}

int pending_signal() { return raised_signal.load(std::memory_order_relaxed); }

void throw_if_interrupted() {
  if (pending_signal() != 0) {
    throw Interrupted("interrupted");
  }
}

}  // namespace invar2d::harness
