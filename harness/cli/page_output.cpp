#include "cli/page_output.hpp"

namespace invar2d::harness {

Flags page_flags() {
  return {{"--html", "FILE", Flag::Kind::output_file, "write a page that needs no other file"}};
}

PageOutput::PageOutput(const Arguments& arguments) {
  if (const std::optional<std::string> path = arguments.text("--html")) {
    file_.emplace(*path);
  }
}

void PageOutput::write(const std::function<std::string()>& make) {
  if (file_) {
    file_->write(make());
    file_->commit();
  }
}

}  // namespace invar2d::harness
