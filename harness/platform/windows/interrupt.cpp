#include "platform/interrupt.hpp"

#include <csignal>

#include "platform/windows/win32.hpp"

namespace invar2d::harness {
namespace {

BOOL WINAPI handle_console_event(DWORD event) {
  // What is not handled ends the process.
  const bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
  return is_key && remember_signal(SIGINT) ? TRUE : FALSE;
}

}  // namespace

SignalGuard::SignalGuard() {
  forget_signal();
  SetConsoleCtrlHandler(handle_console_event, TRUE);
}

SignalGuard::~SignalGuard() {
  SetConsoleCtrlHandler(handle_console_event, FALSE);
  forget_signal();
}

}  // namespace invar2d::harness
