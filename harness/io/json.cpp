#include "io/json.hpp"

#include <charconv>
#include <nlohmann/json.hpp>
#include <utility>

#include "io/document.hpp"

namespace invar2d::harness {
namespace {

constexpr std::size_t pretty_width = 100;

/// Appends `json` on one line. Gives up, and returns false, once `text` is longer than `limit`.
bool append_inline(const Json& json, std::size_t limit, std::string& text) {
  if (!json.is_structured()) {
    text += dump(json);
    return text.size() <= limit;
  }
  text += json.is_object() ? '{' : '[';
  for (auto item = json.begin(); item != json.end(); ++item) {
    text += item == json.begin() ? "" : ", ";
    text += json.is_object() ? json_string(item.key()) + ": " : "";
    if (!append_inline(*item, limit, text)) {
      return false;
    }
  }
  text += json.is_object() ? '}' : ']';
  return text.size() <= limit;
}

void append_pretty(const Json& json, std::size_t indent, std::string& text) {
  const std::size_t start = text.size();
  const std::size_t line_start = text.rfind('\n') + 1;
  if (append_inline(json, line_start + pretty_width - 1, text) || !json.is_structured() ||
      json.empty()) {
    return;
  }
  text.resize(start);
  text += json.is_object() ? '{' : '[';
  for (auto item = json.begin(); item != json.end(); ++item) {
    text += item == json.begin() ? "\n" : ",\n";
    text.append(indent + 2, ' ');
    text += json.is_object() ? json_string(item.key()) + ": " : "";
    append_pretty(*item, indent + 2, text);
  }
  text += '\n';
  text.append(indent, ' ');
  text += json.is_object() ? '}' : ']';
}

/// Whole numbers stay whole, so that a 64-bit seed keeps every digit.
Json number_to_json(const Value& value) {
  const std::string_view digits = value.source();
  const char* const end = digits.data() + digits.size();
  const auto converts = [&](auto& whole) {
    const auto [stop, error] = std::from_chars(digits.data(), end, whole);
    return error == std::errc() && stop == end;
  };
  if (std::uint64_t whole = 0; converts(whole)) {
    return whole;
  }
  if (std::int64_t whole = 0; converts(whole) && whole != 0) {
    return whole;
  }
  return value.number();
}

}  // namespace

std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string dump_pretty(const Json& json) {
  std::string text;
  append_pretty(json, 0, text);
  return text + '\n';
}

std::string json_string(std::string_view text) {
  for (const char c : text) {
    if (c < ' ' || c > '~' || c == '"' || c == '\\') {
      return dump(Json(text));
    }
  }
  return '"' + std::string(text) + '"';
}

Json Value::to_json() const {
  switch (kind()) {
    case Kind::boolean:
      return boolean();
    case Kind::number:
      return number_to_json(*this);
    case Kind::text:
      return text();
    case Kind::list: {
      Json list = Json::array();
      for (const Value item : items()) {
        list.push_back(item.to_json());
      }
      return list;
    }
    case Kind::object: {
      // The keys are known to differ, so they need no search.
      std::vector<Member> all = members();
      Json::object_t object;
      object.reserve(all.size());
      for (Member& member : all) {
        object.emplace_back(std::move(member.key), member.value.to_json());
      }
      return object;
    }
    case Kind::null:
      break;
  }
  return nullptr;
}

Json parse_json(std::string text, std::string file) {
  return Document(std::move(text), std::move(file)).root().to_json();
}

}  // namespace invar2d::harness
