#include "report/html/page.hpp"

#include <fmt/format.h>

#include <map>
#include <set>
#include <stdexcept>

#include "io/embedded.hpp"
#include "report/html/markup.hpp"

namespace invar2d::harness {

std::span<const EmbeddedFile> embedded_web_files();

namespace {

/// Puts the values in place of each {{name}}, in one pass, so that no value is looked into.
std::string filled_in(std::string_view form,
                      const std::map<std::string_view, std::string>& values) {
  std::string text;
  for (std::size_t open = 0; (open = form.find("{{")) != std::string_view::npos;) {
    const std::size_t close = form.find("}}", open);
    text.append(form.substr(0, open)).append(values.at(form.substr(open + 2, close - open - 2)));
    form.remove_prefix(close + 2);
  }
  return text.append(form);
}

/// A page cannot import from itself, so the modules become one: each after those that it imports,
/// without its `import` lines and `export` words. Hence an import takes one line and renames
/// nothing, and no two modules have the same name at their top level.
void append_module(std::string_view name, std::set<std::string_view>& done, std::string& script) {
  if (!done.insert(name).second) {
    return;
  }
  std::string own;
  for (std::string_view rest = web_file(name); !rest.empty();) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (line.starts_with("import ")) {
      const std::size_t first = line.rfind("./") + 2;
      append_module(line.substr(first, line.rfind('"') - first), done, script);
    } else {
      line.remove_prefix(line.starts_with("export ") ? line.find(' ') + 1 : 0);
      own.append(line).append("\n");
    }
  }
  script += own;
}

}  // namespace

std::string_view web_file(std::string_view name) {
  for (const EmbeddedFile& file : embedded_web_files()) {
    if (file.name == name) {
      return file.bytes;
    }
  }
  throw std::logic_error(fmt::format("{} was not built into this program", name));
}

std::string script_html(std::string_view module) {
  std::set<std::string_view> done;
  std::string script = "<script type=\"module\">\n";
  append_module(module, done, script);
  return script + "</script>\n";
}

std::string page_html(const Page& page) {
  std::string facts;
  for (const Readout& fact : page.facts) {
    facts += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>", markup_text(fact.name),
                         markup_text(fact.value));
  }
  const char* const plain_verdict = page.passed ? "PASS" : "FAIL";
  return filled_in(web_file("page.html"),
                   {{"command", markup_text(page.command)},
                    {"subject", markup_text(page.subject)},
                    {"description", markup_text(page.description)},
                    {"tone", page.passed ? (page.is_qualified ? "caution" : "good") : "bad"},
                    {"verdict", page.verdict.empty() ? plain_verdict : markup_text(page.verdict)},
                    {"summary", markup_text(page.summary)},
                    {"facts", facts},
                    {"content", page.content_html},
                    {"version", INVAR2D_VERSION},
                    {"style", std::string(web_file("page.css")).append(web_file("viewer.css"))},
                    {"script", script_html("theme.js")}});
}

}  // namespace invar2d::harness
