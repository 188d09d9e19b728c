#include "platform/interrupt.hpp"

#include <array>
#include <csignal>

namespace invar2d::harness {
namespace {

constexpr std::array guarded_signals{SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
std::array<struct sigaction, guarded_signals.size()> earlier_handlers;

void handle_signal(int signal) {
  if (!remember_signal(signal)) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

}  // namespace

SignalGuard::SignalGuard() {
  forget_signal();
  for (std::size_t k = 0; k < guarded_signals.size(); ++k) {
    const int signal = guarded_signals[k];
    sigaction(signal, nullptr, &earlier_handlers[k]);
    // A shell has its background jobs ignore Ctrl-C, and that should stay so.
    if (earlier_handlers[k].sa_handler == SIG_IGN) {
      continue;
    }
    const bool stops = signal != SIGPIPE && signal != SIGXFSZ;
    struct sigaction action {};
    action.sa_handler = stops ? handle_signal : SIG_IGN;
    sigaction(signal, &action, nullptr);
  }
}

SignalGuard::~SignalGuard() {
  for (std::size_t k = 0; k < guarded_signals.size(); ++k) {
    sigaction(guarded_signals[k], &earlier_handlers[k], nullptr);
  }
  forget_signal();
}

}  // namespace invar2d::harness
