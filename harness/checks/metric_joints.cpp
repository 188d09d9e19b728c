// The metrics that name a joint.

#include "checks/metric_families.hpp"
#include "io/quoting.hpp"
#include "io/text.hpp"

namespace invar2d::harness {
namespace {

std::optional<JointState> joint_state(const Subject& subject, const std::string& name) {
  const auto found = subject.named_joints().find(name);
  if (found == subject.named_joints().end() || !subject.world().exists(found->second)) {
    return std::nullopt;
  }
  return subject.world().state(found->second);
}

template <typename Type>
auto joint_reader(const std::string& name, Type JointState::*member) {
  return [name, member](const Subject& subject) {
    const std::optional<JointState> state = joint_state(subject, name);
    return state ? std::optional<Type>((*state).*member) : std::nullopt;
  };
}

std::vector<Metric> list_joint_metrics(const std::string& name) {
  const std::string path = "joint." + name + ".";
  std::vector<Metric> metrics{
      {.path = path + "exists",
       .number = [name](const Subject& subject) { return joint_state(subject, name) ? 1.0 : 0.0; },
       .is_flag = true},
      {path + "torque", joint_reader(name, &JointState::torque)},
      {path + "angle", joint_reader(name, &JointState::angle)},
      {path + "travel", joint_reader(name, &JointState::travel)},
  };
  add_vector_metrics(metrics, path + "force", joint_reader(name, &JointState::force));
  return metrics;
}

}  // namespace

void resolve_joint_metric(Metric& metric, const Subject& subject) {
  const std::string path = metric.path;
  const std::string rest = path.substr(path.find('.') + 1);
  // The field is the last part, or the last two if they pick from the force.
  std::size_t dot = rest.rfind('.');
  if (dot == std::string::npos) {
    throw Error("it needs a field, such as " + in_quotes(path + ".angle"));
  }
  const std::string_view force = ".force";
  const auto is_known = [&](const std::string& word) {
    return !joints_called(subject.scenario(), word).empty();
  };
  if (!is_known(rest.substr(0, dot)) && lower_case(rest.substr(0, dot)).ends_with(force)) {
    dot -= force.size();
  }
  const std::string name = rest.substr(0, dot);
  if (!is_known(name)) {
    throw Error("it names " + in_quotes(name) + ", but " + no_such_joint(subject.scenario(), name));
  }
  metric = choose_metric(list_joint_metrics(name), path);
  metric.may_be_absent = !metric.is_flag;
  metric.joint = name;
}

}  // namespace invar2d::harness
