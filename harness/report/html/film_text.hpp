#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "report/html/film.hpp"
#include "report/html/series.hpp"

// Films and series as Base64, in the form that report/web/film.js reads.

namespace invar2d::harness {

/// The step and value of each point, as doubles.
[[nodiscard]] std::string series_text(const Series& series);

/// Thins the films, all alike, until their texts take at most `budget` bytes together.
[[nodiscard]] std::vector<std::string> fitted_film_texts(std::span<Film> films, std::size_t budget);

}  // namespace invar2d::harness
