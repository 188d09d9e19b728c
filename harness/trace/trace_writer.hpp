#pragma once

#include <memory>
#include <string>

#include "session/observer.hpp"

namespace invar2d::harness {

/// Writes a run's dynamic bodies as a trace: TSV if the path ends in ".tsv", or else CSV. The
/// impulses and work come from each body's books, so what the books miss, an audit finds.
[[nodiscard]] std::unique_ptr<Observer> trace_writer(const std::string& path);

}  // namespace invar2d::harness
