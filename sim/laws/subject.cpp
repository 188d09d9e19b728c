#include "laws/subject.hpp"

#include <algorithm>

#include "laws/box.hpp"

namespace invar2d::detail::laws {

bool are_solid(const Subject& subject, std::uint32_t a, std::uint32_t b) {
  const Bodies& bodies = subject.bodies;
  if (!bodies.has(a, flag::alive) || !bodies.has(b, flag::alive) || bodies.has(a, flag::sensor) ||
      bodies.has(b, flag::sensor) || !(bodies.is_dynamic(a) || bodies.is_dynamic(b))) {
    return false;
  }
  const Traits& of_a = subject.catalog->traits(a);
  const Traits& of_b = subject.catalog->traits(b);
  bool solid = std::ranges::count(of_a.ignore, of_b.group) == 0 &&
               std::ranges::count(of_b.ignore, of_a.group) == 0;
  // The walls' slot also stands for the world, to which a joint does not make a body a ghost.
  if (std::min(a, b) >= first_body_slot) {
    const std::uint32_t dynamic = bodies.is_dynamic(a) ? a : b;
    subject.joint_graph.for_each_joint(dynamic, [&](std::uint32_t joint) {
      const Joint& own = subject.joints[joint];
      solid = solid && (own.collides != 0 || own.other_than(dynamic) != (dynamic == a ? b : a));
    });
  }
  return solid;
}

Material declared_material(const Subject& subject, Side a, Side b) {
  const Traits& of_a = subject.catalog->traits(a.body);
  const Traits& of_b = subject.catalog->traits(b.body);
  const auto own = [&](Side side, std::optional<double> Material::*value) {
    const CatalogEntry& entry = subject.catalog->entries[side.body];
    const std::optional<double> of_part =
        side.part == 0            ? std::nullopt
        : side.body == tiles_slot ? subject.def.tiles->kinds[side.part - 1].material.*value
                                  : entry.shape.parts()[side.part - 1].material.*value;
    return of_part ? of_part : subject.catalog->traits(side.body).material.*value;
  };
  Material found;
  for (const PairMaterial& pair : subject.def.pairs) {
    if ((pair.groups[0] == of_a.group && pair.groups[1] == of_b.group) ||
        (pair.groups[1] == of_a.group && pair.groups[0] == of_b.group)) {
      found.restitution = found.restitution ? found.restitution : pair.restitution;
      found.friction = found.friction ? found.friction : pair.friction;
      found.rolling_resistance =
          found.rolling_resistance ? found.rolling_resistance : pair.rolling_resistance;
    }
  }
  const std::optional<double> p = own(a, &Material::friction);
  const std::optional<double> q = own(b, &Material::friction);
  if (!found.friction && p && q) {
    found.friction = std::sqrt(*p) * std::sqrt(*q);
  }
  const auto fill = [&](std::optional<double> Material::*value, double of_world) {
    // An empty optional is less than any value.
    found.*value =
        (found.*value).value_or(std::max(own(a, value), own(b, value)).value_or(of_world));
  };
  fill(&Material::restitution, subject.def.restitution);
  fill(&Material::friction, subject.def.friction);
  fill(&Material::rolling_resistance, subject.def.rolling_resistance);
  return found;
}

const Shape& declared_shape(const Subject& subject, Side side) {
  const Shape& whole = subject.catalog->entries[side.body].shape;
  return side.part == 0 ? whole : whole.parts()[side.part - 1].shape;
}

V2 declared_one_way(const Subject& subject, Side side, std::uint32_t visitor) {
  if (!subject.bodies.has(visitor, flag::moves)) {
    return {};
  }
  const Vec2& given = side.body == tiles_slot && side.part != 0
                          ? subject.def.tiles->kinds[side.part - 1].one_way
                          : subject.catalog->traits(side.body).one_way;
  const V2 way{given.x(), given.y()};
  const V2 tame = way == V2{} ? way : way / size_of(way);
  return way == V2{} ? way : tame / length(tame);
}

double thickness_between(const Subject& subject, Side a, Side b) {
  if (a.part == 0 && b.part == 0) {
    return subject.thickness(a.body, b.body);
  }
  double least = endless;
  for (const Side side : {a, b}) {
    if (subject.bodies.has(side.body, flag::moves)) {
      least = std::min(least, ShapeAccess::thickness(declared_shape(subject, side)));
    }
  }
  return least;
}

const PairTouch* TouchFinder::between(std::uint32_t a, std::uint32_t b) {
  const std::uint64_t key = ordered_key(subject_.bodies, a, b);
  const std::vector<PairTouch>& touches = subject_.touches;
  constexpr std::size_t near = 64;
  if (place_ > touches.size() || (place_ > 0 && touches[place_ - 1].key() >= key) ||
      (place_ + near < touches.size() && touches[place_ + near].key() < key)) {
    place_ = static_cast<std::size_t>(std::ranges::lower_bound(touches, key, {}, &PairTouch::key) -
                                      touches.begin());
  }
  for (; place_ < touches.size() && touches[place_].key() < key; ++place_) {
    prefetch_line(&touches[std::min(place_ + 2 * near, touches.size() - 1)]);
  }
  const PairTouch* deepest = nullptr;
  for (std::size_t k = place_; k < touches.size() && touches[k].key() == key; ++k) {
    if (touches[k].sensor == 0 && (deepest == nullptr || touches[k].depth > deepest->depth)) {
      deepest = &touches[k];
    }
  }
  return deepest;
}

}  // namespace invar2d::detail::laws
