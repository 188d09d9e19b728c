#include "trace/trace_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>
#include <unordered_set>

#include "io/numbers.hpp"
#include "io/output_file.hpp"
#include "io/quoting.hpp"
#include "io/text.hpp"
#include "session/session.hpp"
#include "trace/trace.hpp"

namespace invar2d::harness {
namespace {

/// From the mass to the gross sums.
constexpr std::size_t written_numbers = index_of(Column::work_gross) + 1;

TraceRow row_of(RowKind kind, std::string id, const BodyState& state) {
  TraceRow row{.kind = kind, .id = std::move(id)};
  row[Column::mass] = state.mass;
  row[Column::inertia] = state.inertia;
  row[Column::x] = state.position.x();
  row[Column::y] = state.position.y();
  row[Column::angle] = state.angle;
  row[Column::vx] = state.velocity.x();
  row[Column::vy] = state.velocity.y();
  row[Column::spin] = state.spin;
  return row;
}

void add_received(const Amounts& received, TraceRow& row) {
  row[Column::jx] += received.momentum.x();
  row[Column::jy] += received.momentum.y();
  row[Column::jl] += received.angular_momentum;
  row[Column::work] += received.energy;
}

void set_gross(const Magnitudes& turnover, TraceRow& row) {
  row[Column::j_gross] = turnover.momentum;
  row[Column::jl_gross] = turnover.angular_momentum;
  row[Column::work_gross] = turnover.energy;
}

/// A body's id is its name, with a suffix if another body has that name at its birth.
class TraceIds {
 public:
  const std::string& claim(BodyId body, std::string_view name) {
    const std::string stem(trimmed(name).empty() ? "body" : trimmed(name));
    std::string id = stem;
    while (!taken_.insert(id).second) {
      id = fmt::format("{}~{}", stem, ++suffixes_);
    }
    ids_.resize(std::max<std::size_t>(ids_.size(), body.index + 1));
    return ids_[body.index] = std::move(id);
  }

  std::string release(BodyId body) {
    taken_.erase(ids_[body.index]);
    return std::move(ids_[body.index]);
  }

  [[nodiscard]] const std::string& of(BodyId body) const { return ids_[body.index]; }

 private:
  std::vector<std::string> ids_;  ///< by `BodyId::index`
  std::unordered_set<std::string> taken_;
  std::uint64_t suffixes_ = 1;
};

class TraceWriter : public Observer {
 public:
  explicit TraceWriter(const std::string& path)
      : file_(path), separator_(lower_case(path).ends_with(".tsv") ? '\t' : ',') {}

  [[nodiscard]] Needs needs() const override { return {.body_books = true}; }

  void start(const Session& session) override {
    text_ = fmt::format("step{}id", separator_);
    for (std::size_t column = 0; column < written_numbers; ++column) {
      (text_ += separator_) += column_names[column];
    }
    text_ += fmt::format("{0}event{0}parent\n", separator_);
    const World& world = session.world();
    for (const BodyId body : world.bodies()) {
      if (const BodyState state = world.state(body); state.type == BodyType::dynamic) {
        rows_.push_back(row_of(RowKind::state, ids_.claim(body, world.name(body)), state));
      }
    }
    write_rows(world.steps());
  }

  void after_step(const Session& session) override {
    const World& world = session.world();
    for (const Transfer& transfer : world.transfers()) {
      follow(transfer);
    }
    for (const BodyId body : world.bodies()) {
      if (const BodyState state = world.state(body); state.type == BodyType::dynamic) {
        TraceRow& row = rows_.emplace_back(row_of(RowKind::state, ids_.of(body), state));
        add_received(world.body_books(body).received, row);
        row.parent = take_ancestor(body);
      }
    }
    settle_families(world.audit().turnover);
    write_rows(world.steps());
  }

  void end(const Session& /*session*/, const RunReport& /*report*/) override { file_.commit(); }

 private:
  /// Empty unless the body is a fragment born in this step.
  std::string take_ancestor(BodyId body) {
    const auto entry = ancestors_.extract(body.index);
    return entry ? entry.mapped() : "";
  }

  void follow(const Transfer& transfer) {
    switch (transfer.kind) {
      case Transfer::Kind::spawn:
        rows_.push_back(
            row_of(RowKind::spawn, ids_.claim(transfer.body, transfer.name), transfer.state));
        break;
      case Transfer::Kind::remove:
        rows_.push_back(row_of(RowKind::remove, ids_.release(transfer.body), transfer.state));
        add_received(transfer.received, rows_.back());
        rows_.back().parent = take_ancestor(transfer.body);
        break;
      case Transfer::Kind::split:
        follow_split(transfer);
        break;
      case Transfer::Kind::fragment:
        ids_.claim(transfer.body, transfer.name);
        ancestors_[transfer.body.index] = splitting_;
        break;
    }
  }

  /// A fragment that splits in the step of its birth never has a row, so its own fragments count
  /// as its ancestor's.
  void follow_split(const Transfer& split) {
    const std::string id = ids_.release(split.body);
    splitting_ = take_ancestor(split.body);
    splitting_ = splitting_.empty() ? id : splitting_;
    add_received(split.received, inherited_[splitting_]);
    add_received(split.booked, inherited_[splitting_]);
    // A lossy split: mass has no column of impulses, so it leaves (or comes) as dust at rest.
    if (const double gain = split.booked.mass; gain != 0) {
      rows_.push_back(row_of(gain < 0 ? RowKind::remove : RowKind::spawn, id + "/dust",
                             {.mass = std::abs(gain), .position = split.state.position}));
      rows_.back().parent = splitting_;
    }
  }

  /// A parent has no row in this step, so its books go on the first row of its family.
  void settle_families(const Magnitudes& turnover) {
    for (TraceRow& row : rows_) {
      if (const auto entry = inherited_.extract(row.parent)) {
        for (const Column column : {Column::jx, Column::jy, Column::jl, Column::work}) {
          row[column] += entry.mapped()[column];
        }
        set_gross(turnover, row);
      }
    }
    if (!rows_.empty()) {
      set_gross(turnover, rows_.front());
    }
  }

  void write_rows(std::uint64_t step) {
    if (rows_.empty()) {  // or else the step would not show at all
      rows_.push_back({.id = "(none)"});
    }
    constexpr std::array<std::string_view, 3> events{"", "spawn", "remove"};
    const std::string start = std::to_string(step) + separator_;
    for (const TraceRow& row : rows_) {
      (text_ += start) += csv_field(row.id, separator_);
      for (const double number : std::span(row.numbers).first(written_numbers)) {
        (text_ += separator_) += number_text(number);
      }
      (text_ += separator_) += events[static_cast<std::size_t>(row.kind)];
      ((text_ += separator_) += csv_field(row.parent, separator_)) += '\n';
      file_.write(text_);
      text_.clear();
    }
    rows_.clear();
  }

  OutputFile file_;
  char separator_;
  TraceIds ids_;
  std::string text_;

  // The step in hand.
  std::vector<TraceRow> rows_;
  std::map<std::uint32_t, std::string> ancestors_;  ///< of new fragments, by `BodyId::index`
  std::map<std::string, TraceRow> inherited_;       ///< the books of parents, by ancestor
  std::string splitting_;                           ///< the ancestor of the fragments to come
};

}  // namespace

std::unique_ptr<Observer> trace_writer(const std::string& path) {
  return std::make_unique<TraceWriter>(path);
}

}  // namespace invar2d::harness
