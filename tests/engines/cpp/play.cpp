// Plays a game, and writes its trace. Standard error gets a line "flags ..." for the audit, and
// after a fault "expect FIRST_STEP LAST_STEP ID...". ../js has the same games; change both alike.

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <map>
#include <string>

#include "game.hpp"

namespace {

int refuse_arguments() {
  std::cerr << "usage: play box2d|chipmunk asteroids|pool|pile SEED TRACE "
               "[--fault NAME] [--boxes N]\n";
  return 2;
}

int play(games::Game& game) {
  constexpr int steps = 600;
  game.world.end_step();
  while (game.world.step() <= steps) {
    game.update();
    game.world.end_step();
  }
  std::cerr << "flags " << game.world.audit_flags() << "\n";
  if (const auto& expected = game.fault.expected) {
    std::cerr << "expect " << expected->first << " " << expected->last;
    for (const int id : expected->bodies) {
      std::cerr << " " << id;
    }
    std::cerr << "\n";
  } else if (!game.fault.name.empty()) {
    std::cerr << "this game had no chance for the fault " << game.fault.name << "\n";
    return 1;
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace games;
  const std::map<std::string, EngineFactory> engines = {{"box2d", make_box2d},
                                                        {"chipmunk", make_chipmunk}};
  const std::map<std::string, decltype(&make_pool)> makers = {
      {"asteroids", make_asteroids}, {"pool", make_pool}, {"pile", make_pile}};
  if (argc < 5 || argc % 2 == 0 || !engines.contains(argv[1]) || !makers.contains(argv[2])) {
    return refuse_arguments();
  }
  std::map<std::string, std::string> options = {{"--fault", ""}, {"--boxes", "20"}};
  for (int k = 5; k < argc; k += 2) {
    if (!options.contains(argv[k])) {
      return refuse_arguments();
    }
    options[argv[k]] = argv[k + 1];
  }
  const int seed = std::atoi(argv[3]), boxes = std::atoi(options["--boxes"].c_str());
  if (seed < 1 || boxes < 1) {
    return refuse_arguments();
  }
  // Not standard output, where Debian's Chipmunk announces itself.
  std::FILE* trace = std::fopen(argv[4], "w");
  if (trace == nullptr) {
    std::perror(argv[4]);
    return 1;
  }
  const Setup setup = {engines.at(argv[1]), Random(seed), {options["--fault"], seed}, boxes, trace};
  const int status = play(*makers.at(argv[2])(setup));
  return std::fclose(trace) == 0 ? status : 1;
}
