#include "cli/audit_settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/audit_flags.hpp"
#include "cli/commands.hpp"
#include "cli/parser.hpp"
#include "io/document.hpp"
#include "io/numbers.hpp"
#include "io/quoting.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"
#include "platform/paths.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t max_settings_bytes = std::size_t{1} << 20U;
/// In "tolerance", for a bare number beside the limits of single checks.
constexpr std::string_view every_residual = "all";

std::string key_of(const Flag& flag) {
  std::string key(flag.name.substr(2));
  std::ranges::replace(key, '-', '_');
  return key;
}

std::vector<std::string> settings_keys() {
  std::vector<std::string> keys{"version", "trace"};
  std::ranges::transform(audit_flags(), std::back_inserter(keys), key_of);
  return keys;
}

/// A message about flags, in the words of the file.
std::string with_keys(std::string text) {
  for (const Flag& flag : audit_flags()) {
    for (std::size_t at = 0; (at = text.find(flag.name, at)) != std::string::npos;) {
      text.replace(at, flag.name.size(), in_quotes(key_of(flag)));
    }
  }
  return text;
}

std::string as_typed(const Value& value) {
  return value.kind() == Value::Kind::number ? std::string(value.source()) : value.text();
}

/// The values that would follow the flag, one for each time that it is given.
std::vector<std::string> flag_values(const Flag& flag, const Value& value) {
  std::vector<std::string> values;
  if (value.kind() == Value::Kind::object && flag.value.find('=') != std::string_view::npos) {
    for (const Member& member : value.members()) {
      const bool is_bare = flag.name == "--tolerance" && member.key == every_residual;
      values.push_back((is_bare ? "" : member.key + "=") + as_typed(member.value));
    }
  } else if (value.kind() == Value::Kind::list) {
    for (const Value item : value.items()) {
      values.push_back(as_typed(item));
    }
    if (!flag.repeats || flag.name == "--check") {
      values = {fmt::to_string(fmt::join(values, ","))};
    }
  } else {
    values.push_back(as_typed(value));
  }
  return values;
}

Arguments read_settings_flags(const Value& root) {
  std::vector<std::string> words{"trace"};
  for (const Flag& flag : audit_flags()) {
    const Value value = root.find(key_of(flag));
    if (value && flag.kind != Flag::Kind::toggle) {
      for (const std::string& text : flag_values(flag, value)) {
        words.push_back(fmt::format("{}={}", flag.name, text));
      }
    } else if (value && value.boolean()) {
      words.emplace_back(flag.name);
    }
  }
  try {
    Arguments flags = parse_arguments(audit_command(), words);
    static_cast<void>(read_audit_options(flags));
    return flags;
  } catch (const InputError& error) {
    Place place = root.place();
    for (const Flag& flag : audit_flags()) {
      if (const Value value = root.find(key_of(flag));
          value && error.cause().starts_with(flag.name)) {
        place = value.place();
      }
    }
    throw InputError(place, with_keys(error.cause()));
  }
}

std::filesystem::path folder_of(const std::string& file) { return as_path(file).parent_path(); }

std::string json_number(std::string_view text) {
  const std::optional<double> number = parse_number(text);
  return number ? number_text(*number) : json_string(text);
}

std::string json_list(const std::vector<std::string>& texts,
                      std::string (*item)(std::string_view)) {
  std::vector<std::string> items;
  std::ranges::transform(texts, std::back_inserter(items), item);
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string limits_text(const AuditOptions& options, std::span<const WiderLimit> wider) {
  std::string text = "{\n";
  if (options.tolerance) {
    text += fmt::format("    \"{}\": {},\n", every_residual, *options.tolerance);
  }
  for (const auto& [metric, limit] : options.limits) {
    text += fmt::format("    \"{}\": {},\n", metric, limit);
  }
  for (const WiderLimit& widened : wider) {
    text +=
        fmt::format("    // {}\n    \"{}\": {},\n", widened.reason, widened.metric, widened.limit);
  }
  return text + "  }";
}

std::string value_text(const Flag& flag, const Arguments& flags, const AuditOptions& options) {
  const std::vector<std::string> texts = flags.texts(flag.name);
  if (flag.kind == Flag::Kind::toggle) {
    return "true";
  }
  if (flag.name == "--columns") {
    std::vector<std::string> entries;
    for (const auto& [column, heading] : options.format.headings) {
      entries.push_back(fmt::format("\"{}\": {}", name_of(column), json_string(heading)));
    }
    return fmt::format("{{{}}}", fmt::join(entries, ", "));
  }
  if (flag.name == "--check") {
    return json_list(split_at(fmt::to_string(fmt::join(texts, ",")), ','), json_string);
  }
  if (flag.repeats) {
    return json_list(texts, json_string);
  }
  return flag.value.find(',') == std::string_view::npos
             ? json_number(texts.back())
             : json_list(split_at(texts.back(), ','), json_number);
}

}  // namespace

bool is_audit_settings(const std::string& path) {
  if (!lower_case(path).ends_with(audit_settings_ending)) {
    return false;
  }
  try {
    const Document document(read_text(path), path);
    const std::vector<std::string> keys = settings_keys();
    return std::ranges::any_of(keys, [&](const std::string& key) {
      return key != "version" && key != "dt" && document.root().find(key);
    });
  } catch (const InputError&) {
    return true;  // reading it says what is wrong
  }
}

AuditSettings read_audit_settings(const std::string& path) {
  const Document document(read_text(path, max_settings_bytes), path);
  const Value root = document.root();
  if (const Value version = root.find("version");
      version && version.whole() > audit_settings_version) {
    version.fail(fmt::format("is newer than this program, which reads {}", audit_settings_version));
  }
  root.allow_keys(settings_keys());
  const Value named = root.at("trace");
  AuditSettings settings{(folder_of(path) / as_path(named.text())).string(),
                         read_settings_flags(root)};
  if (std::error_code ignored;
      named.text().empty() || !std::filesystem::exists(as_path(settings.trace), ignored)) {
    named.fail(fmt::format("names {}, which does not exist; have the game write its log first",
                           in_quotes(settings.trace)));
  }
  return settings;
}

std::string audit_settings_text(const std::string& path, const AuditSettings& settings,
                                std::span<const WiderLimit> wider) {
  namespace fs = std::filesystem;
  // A link to the newest log stays that link.
  const auto real_folder = [](const std::string& file) {
    return fs::weakly_canonical(fs::absolute(as_path(file)).parent_path());
  };
  const fs::path trace = (real_folder(settings.trace) / as_path(settings.trace).filename())
                             .lexically_proximate(real_folder(path));
  std::string text = fmt::format(
      "// The gate for a game's log. `invar2d check` runs it; each key is a flag of `invar2d "
      "audit`.\n{{\n  \"version\": {},\n\n  // from this file's folder\n  \"trace\": {},\n",
      audit_settings_version, json_string(trace.generic_string()));
  const AuditOptions options = read_audit_options(settings.flags);
  for (const Flag& flag : audit_flags()) {
    const bool is_limits = flag.name == "--tolerance";
    if (settings.flags.has(flag.name) || (is_limits && !wider.empty())) {
      text += fmt::format(
          "\n  // {}\n  \"{}\": {},\n",
          is_limits ? "the limits that differ from the default" : with_keys(std::string(flag.help)),
          key_of(flag),
          is_limits ? limits_text(options, wider) : value_text(flag, settings.flags, options));
    }
  }
  return text + "}\n";
}

}  // namespace invar2d::harness
