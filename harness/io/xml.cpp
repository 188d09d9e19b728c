#include "io/xml.hpp"

#include <expat.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <exception>
#include <memory>
#include <utility>
#include <vector>

#include "io/text.hpp"

namespace invar2d::harness {

std::optional<std::string_view> XmlElement::attribute(std::string_view name) const {
  for (std::size_t at = 0; at < attributes.size();) {
    const std::string_view key = &attributes[at];
    const std::string_view value = &attributes[at + key.size() + 1];
    if (key == name) {
      return value;
    }
    at += key.size() + value.size() + 2;
  }
  return std::nullopt;
}

const XmlElement& XmlElement::child(std::string_view child_tag) const {
  static const XmlElement none;
  const XmlElement* each = first_child;
  while (each != nullptr && each->tag != child_tag) {
    each = each->next_sibling;
  }
  return each != nullptr ? *each : none;
}

/// What Expat calls back.
struct XmlDocument::Builder {
  struct Open {
    XmlElement* element = nullptr;
    XmlElement* last_child = nullptr;
  };

  XmlDocument& document;
  XML_Parser parser;
  std::size_t skipped;  ///< blanks before the first tag, which XML allows no declaration after
  std::vector<Open> open;
  std::exception_ptr failure;

  [[nodiscard]] std::size_t offset() const {
    return skipped +
           static_cast<std::size_t>(std::max<XML_Index>(XML_GetCurrentByteIndex(parser), 0));
  }

  /// No exception may pass through a library in C.
  template <auto handler, class... Arguments>
  static void XMLCALL guarded(void* data, Arguments... arguments) {
    Builder& builder = *static_cast<Builder*>(data);
    try {
      if (!builder.failure) {
        (builder.*handler)(arguments...);
      }
    } catch (...) {
      builder.failure = std::current_exception();
      XML_StopParser(builder.parser, XML_FALSE);
    }
  }

  void begin(const char* tag, const char** attributes) {
    XmlElement& element = document.elements_.emplace_back();
    element.tag = *document.tags_.insert(tag).first;
    element.offset = offset();
    for (; *attributes != nullptr; ++attributes) {
      element.attributes.append(*attributes, std::strlen(*attributes) + 1);
    }
    if (!open.empty()) {
      XmlElement* elder = std::exchange(open.back().last_child, &element);
      (elder != nullptr ? elder->next_sibling : open.back().element->first_child) = &element;
    }
    open.push_back({&element});
  }

  void end(const char* /*tag*/) { open.pop_back(); }

  void add_text(const char* text, int size) {
    open.back().element->text.append(text, static_cast<std::size_t>(size));
  }

  void begin_doctype(const char* /*name*/, const char* /*system*/, const char* /*id*/,
                     int has_declarations) const {
    if (has_declarations != 0) {
      throw InputError(document.place_of(offset()),
                       "the DOCTYPE has declarations of its own, which are not read; remove them");
    }
  }
};

XmlDocument::XmlDocument(std::string text, std::string file)
    : text_(std::move(text)), file_(std::move(file)) {
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(
      XML_ParserCreate("UTF-8"), &XML_ParserFree);
  if (!parser) {
    throw std::bad_alloc();
  }
  Builder builder{*this, parser.get(), std::min(text_.find_first_not_of(" \t\r\n"), text_.size())};
  XML_SetUserData(parser.get(), &builder);
  XML_SetElementHandler(parser.get(), Builder::guarded<&Builder::begin>,
                        Builder::guarded<&Builder::end>);
  XML_SetCharacterDataHandler(parser.get(), Builder::guarded<&Builder::add_text>);
  XML_SetStartDoctypeDeclHandler(parser.get(), Builder::guarded<&Builder::begin_doctype>);

  // In two calls, as what only the second finds is wrong with the end.
  const int size = static_cast<int>(text_.size() - builder.skipped);
  const bool is_sound =
      XML_Parse(parser.get(), &text_[builder.skipped], size, XML_FALSE) == XML_STATUS_OK;
  if (is_sound && XML_Parse(parser.get(), "", 0, XML_TRUE) == XML_STATUS_OK) {
    return;
  }
  if (builder.failure) {
    std::rethrow_exception(builder.failure);
  }
  throw InputError(place_of(builder.offset()),
                   is_sound ? "the XML is cut short"
                            : fmt::format("the XML is damaged: {}",
                                          XML_ErrorString(XML_GetErrorCode(parser.get()))));
}

Place XmlDocument::place_of(std::size_t offset) const {
  const std::string_view before = std::string_view(text_).substr(0, offset);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  return {file_, 1 + static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n')),
          1 + static_cast<std::size_t>(std::count_if(line.begin(), line.end(), starts_character))};
}

}  // namespace invar2d::harness
