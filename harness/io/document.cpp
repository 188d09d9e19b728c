#include "io/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/json_syntax.hpp"
#include "io/numbers.hpp"
#include "io/quoting.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace invar2d::harness {
namespace {

/// "bodies[2].mass" is the same as "bodies.2.mass".
std::vector<std::string> path_parts(std::string_view path) {
  std::vector<std::string> parts(1);
  for (const char c : trimmed(path)) {
    if (c == '.' || c == '[') {
      parts.emplace_back();
    } else if (c != ']') {
      parts.back() += c;
    }
  }
  return parts;
}

Value item_at(const Value& list, const std::string& part) {
  const std::optional<std::uint64_t> index = parse_whole(part);
  std::uint64_t count = 0;
  for (const Value item : list.items()) {
    const Value name = !index && item.kind() == Value::Kind::object ? item.find("name") : Value();
    const bool is_axis = count < 2 && same_ignoring_case(part, count == 0 ? "x" : "y");
    if (name ? name.text() == part : index == count || is_axis) {
      return item;
    }
    ++count;
  }
  return {};
}

/// Unlike `Value::find`, this sees a null.
Value child_at(const Value& outer, const std::string& part) {
  if (outer.kind() == Value::Kind::list) {
    return item_at(outer, part);
  }
  Value found;
  if (outer.kind() == Value::Kind::object) {
    for (const Member& member : outer.members()) {
      if (member.key == part || (!found && same_ignoring_case(trimmed(member.key), part))) {
        found = member.value;
      }
    }
  }
  return found;
}

std::string as_json_text(std::string_view value) {
  const std::string text = as_utf8(value);
  if (find_syntax_fault(text)) {
    return json_string(text);
  }
  // What passes for JSON only thanks to a comment, such as 8#ball, was meant as a string.
  const char* const first = skip_space(text.c_str());
  const std::string json(first, skip_value(first));
  return json == trimmed(text) ? json : json_string(text);
}

/// `json` inside the objects and lists that `parts` lead through.
std::string nested_in(std::span<const std::string> parts, std::string json) {
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    json = *part == "0" ? fmt::format("[{}]", json)
                        : fmt::format("{{{}:{}}}", json_string(*part), json);
  }
  return json;
}

}  // namespace

Document::Document(std::string text, std::string file, Places places)
    : text_(std::move(text)), file_(std::move(file)), places_(places) {
  for (std::size_t end = milestone_distance; end <= text_.size(); end += milestone_distance) {
    milestones_.push_back(
        past(milestones_.back(),
             std::string_view(text_).substr(end - milestone_distance, milestone_distance)));
  }
  if (const std::optional<SyntaxFault> fault = find_syntax_fault(text_)) {
    throw InputError(place_of(fault->offset), fault->cause);
  }
}

Value Document::root() const { return Value(this, 0).moved_to(skip_space(text_.c_str())); }

Document::Milestone Document::past(Milestone start, std::string_view text) {
  const std::size_t last_break = text.rfind('\n');
  const std::string_view line = text.substr(last_break + 1);
  return {start.line + static_cast<std::size_t>(std::ranges::count(text, '\n')),
          (last_break == std::string_view::npos ? start.column : 1) +
              static_cast<std::size_t>(std::ranges::count_if(line, starts_character))};
}

Place Document::place_of(std::size_t offset) const {
  offset = std::min(offset, text_.size());
  // Lines are those of the file, so the edits are taken back first.
  for (auto edit = edits_.rbegin(); edit != edits_.rend(); ++edit) {
    if (offset >= edit->offset + edit->inserted) {
      offset = offset - edit->inserted + edit->removed;
    } else if (offset >= edit->offset) {
      return {edit->origin};
    }
  }
  if (places_ == Places::keys) {
    return {file_};
  }
  const std::string_view text = edits_.empty() ? text_ : unedited_;
  const std::size_t beyond = offset % milestone_distance;
  const Milestone place =
      past(milestones_[offset / milestone_distance], text.substr(offset - beyond, beyond));
  return {file_, place.line, place.column};
}

Value Document::find(std::string_view path) const {
  Value value = root();
  for (const std::string& part : path_parts(path)) {
    value = value ? child_at(value, part) : Value();
  }
  return value && value.kind() != Value::Kind::null ? value : Value();
}

void Document::replace(std::size_t offset, std::size_t size, const std::string& text,
                       const std::string& origin) {
  if (edits_.empty()) {
    unedited_ = text_;
  }
  edits_.push_back({offset, size, text.size(), origin});
  text_.replace(offset, size, text);
}

void Document::set(std::string_view path, std::string_view value, const std::string& origin) {
  const std::vector<std::string> parts = path_parts(as_utf8(path));
  if (parts.size() > max_json_depth || std::find(parts.begin(), parts.end(), "") != parts.end()) {
    throw InputError({origin}, "the path must be keys with dots between, such as world.gravity");
  }
  const std::string json = as_json_text(value);
  Value outer = root();
  std::span<const std::string> missing = parts;
  while (!missing.empty() && child_at(outer, missing[0])) {
    outer = child_at(outer, missing[0]);
    missing = missing.subspan(1);
  }
  const Value::Kind kind = outer.kind();
  if (missing.empty() || (kind != Value::Kind::object && kind != Value::Kind::list)) {
    replace(outer.offset_, outer.source().size(), nested_in(missing, json), origin);
    return;
  }
  const std::string inner = nested_in(missing.subspan(1), json);
  if (kind == Value::Kind::object) {
    replace(outer.offset_ + 1, 0, json_string(missing[0]) + ":" + inner + ",", origin);
    return;
  }
  // The index one past the end adds an item.
  if (parse_whole(missing[0]) != outer.size()) {
    throw InputError({origin}, fmt::format("{} has no item {}; it has {}, counted from 0",
                                           outer.path(), in_quotes(missing[0]), outer.size()));
  }
  std::size_t end = outer.offset_ + 1;
  for (const Value item : outer.items()) {
    end = item.offset_ + item.source().size();
  }
  replace(end, 0, (outer.size() == 0 ? "" : ",") + inner, origin);
}

}  // namespace invar2d::harness
