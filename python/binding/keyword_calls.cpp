#include "keyword_calls.hpp"

#include "io/quoting.hpp"
#include "io/suggestions.hpp"

namespace invar2d::python {

void take_keywords(const char* method, std::span<const Keyword> keywords, const nb::kwargs& given,
                   void* target) {
  for (const auto [key, value] : given) {
    const auto name = nb::cast<std::string>(key);
    const auto keyword = std::ranges::find(keywords, name, &Keyword::name);
    if (keyword == keywords.end()) {
      std::vector<std::string> names;
      std::ranges::transform(keywords, std::back_inserter(names), &Keyword::name);
      throw nb::type_error((std::string(method) + "() has no keyword " + harness::in_quotes(name) +
                            harness::suggestion(name, names))
                               .c_str());
    }
    // NumPy's true and false are no `bool`.
    if (!keyword->take(value, target) &&
        !(nb::hasattr(value, "tolist") && keyword->take(value.attr("tolist")(), target))) {
      throw nb::type_error(nb::str("{}() cannot take {!r:.80} for {}")
                               .format(method, value, keyword->parameter)
                               .c_str());
    }
  }
}

}  // namespace invar2d::python
