#include "platform/machine.hpp"

#include <array>

#include "platform/windows/win32.hpp"

namespace invar2d::harness {

std::optional<std::size_t> cpu_quota(const std::filesystem::path& /*root*/) { return std::nullopt; }

std::string cpu_name() {
  SYSTEM_INFO system{};
  GetNativeSystemInfo(&system);
  const std::string architecture =
      system.wProcessorArchitecture == PROCESSOR_ARCHITECTURE_AMD64 ? "x86_64" : "aarch64";
  std::array<char, 256> text{};
  DWORD size = text.size();
  RegGetValueA(HKEY_LOCAL_MACHINE, R"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)",
               "ProcessorNameString", RRF_RT_REG_SZ, nullptr, text.data(), &size);
  std::string model = text.data();
  model.erase(model.find_last_not_of(' ') + 1);
  return model.empty() ? architecture : architecture + ", " + model;
}

}  // namespace invar2d::harness
