#pragma once

#include <chrono>
#include <memory>

#include "casters.hpp"
#include "platform/interrupt.hpp"

namespace invar2d::python {

/// Who is using a world or a session. Python code may run meanwhile: on another thread, in a
/// query's filter or in a signal's handler. Only the holder of the interpreter lock touches this.
class Access {
 public:
  /// Holds a claim for as long as it lives.
  template <class Subject>
  class Claim {
   public:
    Claim(Subject& subject, int& count) : subject_(subject), count_(++count) {}
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim() { --count_; }

    Subject& operator*() const { return subject_; }
    Subject* operator->() const { return &subject_; }

   private:
    Subject& subject_;
    int& count_;
  };

  template <class Subject>
  Claim<const Subject> read(const Subject& subject) {
    refuse_if(writers_ > 0,
              "the world is in the middle of a step; use it from one thread at a time");
    return {subject, readers_};
  }

  template <class Subject>
  Claim<Subject> write(Subject& subject) {
    read(subject);
    refuse_if(readers_ > 0, "the world cannot change in the middle of a query");
    return {subject, writers_};
  }

 private:
  static void refuse_if(bool busy, const char* cause) {
    if (busy) {
      throw Error(cause);
    }
  }

  int readers_ = 0;
  int writers_ = 0;
};

/// Lets other threads run during `work`, in which `throw_if_interrupted` heeds Python's signals.
template <class Work>
auto without_interpreter_lock(const Work& work) {
  using Clock = std::chrono::steady_clock;
  // Taking the lock may mean a wait of some milliseconds.
  constexpr std::chrono::milliseconds pause(100);
  const harness::InterruptPoll poll([due = Clock::time_point(), pause]() mutable {
    const Clock::time_point now = Clock::now();
    if (due == Clock::time_point()) {
      due = now + pause;
    } else if (now >= due) {
      due = now + pause;
      const nb::gil_scoped_acquire lock;
      if (PyErr_CheckSignals() != 0) {
        throw nb::python_error();
      }
    }
  });
  const nb::gil_scoped_release unlocked;
  return work();
}

/// nanobind would take the dt of `step(dt)` for 0 steps, if it were one of NumPy's floats.
inline std::uint64_t whole_steps(nb::handle count) {
  std::uint64_t steps = 0;
  if (PyIndex_Check(count.ptr()) == 0 || !nb::try_cast(count, steps)) {
    throw nb::type_error("step() takes a whole number of steps, from 0 up; dt is the world's own");
  }
  return steps;
}

/// Of a world or a session. Ctrl-C stops it between two steps.
template <class Subject>
void take_steps(Subject& subject, std::uint64_t count) {
  without_interpreter_lock([&] {
    for (std::uint64_t step = 0; step < count; ++step) {
      if (step > 0) {
        harness::throw_if_interrupted();
      }
      subject.step();
    }
  });
}

/// For a class whose `write` gives a world or a session.
template <class Holder, class... Bases>
void def_step(nb::class_<Holder, Bases...>& type) {
  type.def(
      "step",
      [](const Holder& self, nb::handle count) {
        const std::uint64_t steps = whole_steps(count);
        take_steps(*self.write(), steps);
      },
      nb::arg("count") = 1, nb::sig("def step(self, count: int = 1) -> None"),
      "Other threads run meanwhile, and Ctrl-C stops it between two steps.");
}

/// A world that Python may only read: its own, or a session's.
struct WorldView {
  std::shared_ptr<const World> world;
  std::shared_ptr<Access> access = std::make_shared<Access>();

  [[nodiscard]] Access::Claim<const World> read() const { return access->read(*world); }
};

/// As a report prints it.
[[nodiscard]] inline nb::str hash_text(std::uint64_t hash) {
  return nb::str("{:016x}").format(hash);
}

}  // namespace invar2d::python
