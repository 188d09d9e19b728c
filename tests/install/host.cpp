#include <invar2d/cli.hpp>

int main(int argc, char** argv) { return invar2d::run_cli(argc, argv); }
