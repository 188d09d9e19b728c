#pragma once

#include "fields.hpp"

// A struct as the keywords of a method. They are read here and not by nanobind, whose answer to one
// wrong keyword is the whole signature.

namespace invar2d::python {

/// What would make `given` again.
template <class Struct, class... Fields>
auto keywords_of(const Struct& given, const std::tuple<Fields...>& fields) {
  nb::typed<nb::dict, nb::str, nb::any> all;
  std::apply(
      [&](const Fields&... each) {
        ((all[each.name] = nb::cast(given.*each.member, nb::rv_policy::copy)), ...);
      },
      fields);
  return all;
}

/// As "mass: float | None = None". It is cut from the signature of a function that takes no other.
template <class Value, class Argument>
std::string parameter_text(const Argument& argument) {
  const auto text = nb::cast<std::string>(
      nb::cpp_function([](const Value& /*value*/) {}, argument).attr("__doc__"));
  const std::size_t start = text.find('(') + 1;
  return text.substr(start, text.rfind(") ->") - start);
}

struct Keyword {
  std::string name;
  std::string parameter;
  /// Into the struct that is being filled. False for a value of another type.
  std::function<bool(nb::handle value, void* target)> take;
};

template <class Struct, class Owner, class Value>
Keyword keyword_for(const Field<Owner, Value>& field) {
  nb::arg_v argument = nb::arg(field.name) = Struct().*field.member;
  // The text of an object would be no expression.
  argument.signature_ = nb::inst_check(argument.value) ? "..." : nullptr;
  return {field.name, parameter_text<Value>(argument),
          [member = field.member](nb::handle value, void* target) {
            return nb::try_cast(value, static_cast<Struct*>(target)->*member);
          }};
}

/// Raises a TypeError that names the keyword at fault.
void take_keywords(const char* method, std::span<const Keyword> keywords, const nb::kwargs& given,
                   void* target);

/// A method that takes `Leading`, and then a `Struct` as keywords. It returns a handle or nothing.
template <class Struct, class Self, class... Leading>
struct WithKeywords {
  template <class Type, class Call, class... Fields, class... Names>
  static void def(Type& type, const char* name, Call call, std::string doc,
                  const std::tuple<Fields...>& fields, const Names&... leading_names) {
    std::vector<Keyword> keywords;
    doc += "\n";
    const auto add = [&](const auto& field) {
      keywords.push_back(keyword_for<Struct>(field));
      doc += *field.doc == '\0' ? "" : std::string("\n") + field.name + ": " + field.doc;
    };
    std::apply([&](const Fields&... each) { (add(each), ...); }, fields);

    std::string signature = ((std::string("def ") + name + "(self, ") + ... +
                             (parameter_text<Leading>(leading_names) + ", ")) +
                            "*";
    for (const Keyword& keyword : keywords) {
      signature += ", " + keyword.parameter;
    }
    signature += std::is_void_v<std::invoke_result_t<Call, Self, Leading..., Struct>> ? ") -> None"
                                                                                      : ") -> int";
    type.def(
        name,
        [name, call, keywords](Self self, Leading... leading, const nb::kwargs& given) {
          Struct filled;
          take_keywords(name, keywords, given, &filled);
          return call(self, leading..., filled);
        },
        leading_names..., nb::arg("keywords"), nb::sig(signature.c_str()), doc.c_str());
  }
};

}  // namespace invar2d::python
