#pragma once

#include <vector>

#include "ledger/entry.hpp"
#include "math/tasks.hpp"
#include "model/bodies.hpp"

// One side of the double entry: what the bodies hold, measured from the state alone. This code
// knows nothing of the accounts.

namespace invar2d::detail {

struct Measure {
  Entry held;  ///< its energy is `kinetic` plus `potential`
  double kinetic = 0;
  double potential = 0;
  Scale scale;
};

/// Energy stored between bodies: in attraction and springs.
struct StoredEnergy {
  double energy = 0;
  double scale = 0;
};

class Totaliser {
 public:
  /// Any NaN or infinity in the state makes the energy not finite.
  Measure measure(const Bodies& bodies, V2 gravity, StoredEnergy stored, const Tasks& tasks);

  struct Part {
    WideEntry held;  ///< kinetic energy only
    Wide potential;
    Scale scale;
  };

 private:
  std::vector<Part> parts_;
};

}  // namespace invar2d::detail
