#include "ledger/body_books.hpp"

#include "ledger/books.hpp"

namespace invar2d::detail {

void BodyLedger::open(const Bodies& bodies) {
  for (std::uint32_t body = 0; body < bodies.count; ++body) {
    open(bodies, body);
  }
  pending_.clear();
  closed_.clear();
}

void BodyLedger::open(const Bodies& bodies, std::uint32_t body) {
  pages_.resize(bodies.count);
  pages_[body] = {content_of(bodies, body), {}, {}};
}

void BodyLedger::close_step(const Bodies& bodies, const Scale& scale) {
  for (std::uint32_t body = first_body_slot; body < bodies.count; ++body) {
    Page& page = pages_[body];
    const Entry now = content_of(bodies, body);
    const Entry received = bodies.is_dynamic(body) ? page.received.rounded() : Entry{};
    page = {
        now,
        {},
        {exported(received), relative_to(page.before + -now + received + -page.disputed, scale)}};
  }
  closed_.swap(pending_);
  pending_.clear();
}

}  // namespace invar2d::detail
