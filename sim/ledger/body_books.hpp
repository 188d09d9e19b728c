#pragma once

#include <invar2d/ledger.hpp>
#include <vector>

#include "ledger/entry.hpp"

namespace invar2d::detail {

/// The same double entry for each body alone, which finds who is to blame for a residual.
class BodyLedger {
 public:
  /// Starts from the bodies as they are.
  void open(const Bodies& bodies);
  /// Starts the books of a newborn body, or ends those of one that is gone.
  void open(const Bodies& bodies, std::uint32_t body);

  void credit(std::uint32_t body, const Entry& entry) { pages_[body].received += entry; }
  /// What an exchange between two bodies gave them, beyond what its law says. Their own books would
  /// close on it, so it counts against both.
  void dispute(std::uint32_t a, std::uint32_t b, const Entry& excess) {
    pages_[a].disputed = pages_[a].disputed + excess;
    pages_[b].disputed = pages_[b].disputed + excess;
  }
  [[nodiscard]] Entry received(std::uint32_t body) const { return pages_[body].received.rounded(); }
  void note(Transfer transfer) { pending_.push_back(std::move(transfer)); }

  void close_step(const Bodies& bodies, const Scale& scale);

  [[nodiscard]] const BodyBooks& closed(std::uint32_t body) const { return pages_[body].closed; }
  [[nodiscard]] const std::vector<Transfer>& transfers() const { return closed_; }

 private:
  struct Page {
    Entry before;
    WideEntry received;
    BodyBooks closed;
    Entry disputed;
  };
  std::vector<Page> pages_;
  std::vector<Transfer> pending_;
  std::vector<Transfer> closed_;
};

}  // namespace invar2d::detail
