#pragma once

#include <string>
#include <string_view>

// Each function gives some bytes to one reader, and uses what it read as a command would. The
// reader may refuse them with an `InputError`. Any other exception, or a broken property, is a
// finding.

namespace invar2d::fuzz {

void try_json(const std::string& bytes);
/// What follows a NUL is an override for each line.
void try_scenario(const std::string& bytes);
void try_inputs(const std::string& bytes);
/// A map as JSON or XML. What follows a NUL is the file "other", which it may name.
void try_tiled(const std::string& bytes);
void try_ldtk(const std::string& bytes);
void try_layer(const std::string& bytes);
void try_trace(const std::string& bytes);
void try_sweep(const std::string& bytes);
void try_baseline(const std::string& bytes);
void try_recording(const std::string& bytes);
void try_snapshot(const std::string& bytes);

/// Aborts unless it holds.
void expect(bool holds, std::string_view property);
/// A path that has these bytes until the next call.
[[nodiscard]] std::string as_file(const std::string& bytes);

}  // namespace invar2d::fuzz
