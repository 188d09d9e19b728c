#pragma once

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <filesystem>
#include <string>

namespace invar2d::harness {

/// The narrow functions of Windows would read UTF-8 in the user's code page.
inline std::wstring wide(const std::string& path) {
  return std::filesystem::path(std::u8string(path.begin(), path.end())).native();
}

}  // namespace invar2d::harness
