#include "cli/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "io/output_file.hpp"
#include "platform/streams.hpp"
#include "report/text/terminal.hpp"

namespace invar2d::harness {
namespace {

/// There is nowhere to report a failure of this.
void write_standard_error(std::string_view text) { static_cast<void>(write_text(stderr, text)); }

std::string duration_text(double seconds) {
  if (seconds < 100) {
    return fmt::format("{:.0f} s", seconds);
  }
  return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60)
                        : fmt::format("{:.3g} h", seconds / 3600);
}

}  // namespace

Console::Console(bool json) : json_(json) { prepare_standard_streams(); }

Console::Console(Json& json, std::string& text)
    : json_(false), kept_json_(&json), kept_text_(&text) {}

bool Console::colour() const {
  const char* refusal = std::getenv("NO_COLOR");
  return kept_text_ == nullptr && (refusal == nullptr || *refusal == '\0') &&
         is_terminal(yielded_ ? stderr : stdout);
}

void Console::show(const Json& json, std::string_view text) {
  if (kept_json_ != nullptr) {
    *kept_json_ = json;
  }
  print(json_ ? dump_pretty(json) : std::string(text));
}

void Console::print(std::string_view text) {
  printed_ = true;
  if (kept_text_ != nullptr) {
    kept_text_->append(text);
  } else if (yielded_) {
    write_standard_error(text);
  } else {
    write_standard_output(text);
  }
}

void Console::show_error(const std::string& message) const {
  note(message);
  if (json_ && !printed_) {
    // The exit code tells of the first error, whether or not this can be written.
    static_cast<void>(write_text(stdout, dump_pretty({{"passed", false}, {"error", message}})));
    static_cast<void>(std::fflush(stdout));
  }
}

void note(std::string_view line) { write_standard_error(printable(line) + "\n"); }

void warn(std::string_view line) { note("warning: " + std::string(line)); }

Progress::Progress(const std::string& label, std::uint64_t total)
    : label_(printable(label).substr(0, 30)),
      total_(total),
      enabled_(total > 0 && is_terminal(stderr)),
      began_(std::chrono::steady_clock::now()),
      next_draw_(began_ + std::chrono::seconds(1)) {}

Progress::~Progress() { clear(); }

void Progress::update(std::uint64_t done) {
  if (!enabled_ || done == 0) {
    return;
  }
  const auto now = std::chrono::steady_clock::now();
  if (now < next_draw_) {
    return;
  }
  next_draw_ = now + std::chrono::milliseconds(200);
  constexpr std::size_t cells = 24;
  const double share = std::min(1.0, static_cast<double>(done) / static_cast<double>(total_));
  const double left = std::chrono::duration<double>(now - began_).count() * (1 - share) / share;
  write_standard_error(fmt::format("\r{} [{:<{}}] {:3.0f}%, {} left\x1b[K", label_,
                                   std::string(static_cast<std::size_t>(share * cells), '#'), cells,
                                   100 * share, duration_text(left)));
  drawn_ = true;
}

void Progress::clear() {
  if (drawn_) {
    write_standard_error("\r\x1b[K");
    drawn_ = false;
  }
}

}  // namespace invar2d::harness
