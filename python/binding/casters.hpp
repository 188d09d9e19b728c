#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <invar2d/world.hpp>

#include "world/handles.hpp"

// What Python has a plain type for: a vector is a pair, a handle a number, and a choice a word.

namespace nb = nanobind;

namespace invar2d::python {

/// A list that a NumPy array may stand for, as the stubs then say.
template <class Item>
struct Many {
  std::vector<Item> items;

  static std::optional<Many> from_plain(std::vector<Item> plain) { return Many{std::move(plain)}; }
  static std::vector<Item> to_plain(const Many& many) { return many.items; }
};

struct VectorForm {
  static std::optional<Vec2> from_plain(std::pair<double, double> pair) {
    return Vec2(pair.first, pair.second);
  }
  static std::pair<double, double> to_plain(const Vec2& vector) { return {vector.x(), vector.y()}; }
};

struct LimitsForm {
  static std::optional<JointLimits> from_plain(std::pair<double, double> pair) {
    return JointLimits{pair.first, pair.second};
  }
  static std::pair<double, double> to_plain(JointLimits limits) {
    return {limits.low, limits.high};
  }
};

template <auto unpacked>
struct HandleForm {
  static auto from_plain(std::uint64_t handle) { return std::optional(unpacked(handle)); }
  static std::uint64_t to_plain(auto handle) { return detail::packed(handle); }
};

template <class Choice, const auto& words>
struct ChoiceForm {
  static std::optional<Choice> from_plain(std::string_view word) {
    const auto found = std::find(words.begin(), words.end(), word);
    return found == words.end() ? std::nullopt
                                : std::optional(static_cast<Choice>(found - words.begin()));
  }
  static std::string_view to_plain(Choice choice) {
    return words.at(static_cast<std::size_t>(choice));
  }
};

}  // namespace invar2d::python

// NOLINTBEGIN(bugprone-macro-parentheses)
#define INVAR2D_CAST_AS(Type, Plain, name, ...)                                                   \
  template <>                                                                                     \
  struct type_caster<Type> {                                                                      \
    NB_TYPE_CASTER(Type, name)                                                                    \
    bool from_python(handle source, uint8_t flags, cleanup_list* cleanup) noexcept {              \
      make_caster<Plain> plain;                                                                   \
      const auto taken = plain.from_python(source, flags, cleanup)                                \
                             ? __VA_ARGS__::from_plain(plain.operator cast_t<Plain>())            \
                             : std::nullopt;                                                      \
      if (taken) {                                                                                \
        value = *taken;                                                                           \
      }                                                                                           \
      return taken.has_value();                                                                   \
    }                                                                                             \
    static handle from_cpp(const Type& given, rv_policy policy, cleanup_list* cleanup) noexcept { \
      return make_caster<Plain>::from_cpp(__VA_ARGS__::to_plain(given), policy, cleanup);         \
    }                                                                                             \
  }

/// The words are in the order of the enumerators, and are a scenario's where it has any.
#define INVAR2D_CHOICE(Type, words, ...)                                                           \
  inline constexpr auto words = std::to_array<std::string_view>({__VA_ARGS__});                    \
  INVAR2D_CAST_AS(invar2d::Type, std::string_view, const_name("typing.Literal[" #__VA_ARGS__ "]"), \
                  invar2d::python::ChoiceForm<invar2d::Type, words>)
// NOLINTEND(bugprone-macro-parentheses)

namespace nanobind::detail {

using NumberPair = std::pair<double, double>;
INVAR2D_CAST_AS(invar2d::Vec2, NumberPair,
                io_name("collections.abc.Sequence[float] | numpy.typing.NDArray[typing.Any]",
                        "tuple[float, float]"),
                invar2d::python::VectorForm);
INVAR2D_CAST_AS(invar2d::JointLimits, NumberPair, const_name("tuple[float, float]"),
                invar2d::python::LimitsForm);
INVAR2D_CAST_AS(invar2d::BodyId, uint64_t, const_name("int"),
                invar2d::python::HandleForm<invar2d::detail::unpacked_body>);
INVAR2D_CAST_AS(invar2d::JointId, uint64_t, const_name("int"),
                invar2d::python::HandleForm<invar2d::detail::unpacked_joint>);

using invar2d::python::Many;
INVAR2D_CAST_AS(Many<invar2d::BodyId>, std::vector<invar2d::BodyId>,
                const_name("collections.abc.Sequence[int] | numpy.typing.NDArray[typing.Any]"),
                Many<invar2d::BodyId>);
INVAR2D_CAST_AS(Many<invar2d::Vec2>, std::vector<invar2d::Vec2>,
                const_name("collections.abc.Sequence[collections.abc.Sequence[float]] | "
                           "numpy.typing.NDArray[typing.Any]"),
                Many<invar2d::Vec2>);

INVAR2D_CHOICE(Boundary, boundary_words, "open", "walls", "wrap");
INVAR2D_CHOICE(BroadPhase, broad_phase_words, "auto", "brute", "grid", "sweep", "tree");
INVAR2D_CHOICE(LawMode, law_mode_words, "off", "auto", "all");
INVAR2D_CHOICE(BodyType, body_type_words, "dynamic", "static", "kinematic");
INVAR2D_CHOICE(SplitMode, split_mode_words, "auto", "cut", "halves", "arcade", "parts");
INVAR2D_CHOICE(ShapeKind, shape_kind_words, "circle", "polygon", "capsule", "chain", "compound");
INVAR2D_CHOICE(JointType, joint_type_words, "distance", "spring", "hinge", "slider", "weld", "rope",
               "wheel", "target");
INVAR2D_CHOICE(ContactEventType, contact_event_words, "contact_begin", "impact", "contact_end",
               "crush");
INVAR2D_CHOICE(BodyEventType, body_event_words, "spawn", "remove", "split");
INVAR2D_CHOICE(Transfer::Kind, transfer_words, "spawn", "remove", "split", "fragment");
INVAR2D_CHOICE(Law, law_words, "energy", "penetration", "tunnelling", "contact", "joint", "motion",
               "mass");
INVAR2D_CHOICE(Account, account_words, "gravity", "supports", "restitution", "friction", "drag",
               "input", "spawn", "remove", "split", "wrap", "overlap", "integrator", "sleep");
static_assert(law_words == invar2d::law_names && account_words == invar2d::account_names);

}  // namespace nanobind::detail
