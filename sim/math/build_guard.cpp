// Refuses a build whose arithmetic would give other bits. The project's CMake undoes a host's
// -ffast-math; this catches the flags that come after it, and other build systems.

#include <cfloat>

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    __FINITE_MATH_ONLY__ || defined(_M_FP_FAST) || defined(_M_FP_CONTRACT)
#error "invar2d needs exact IEEE arithmetic: end its flags with -fno-fast-math -ffp-contract=off"
#endif

#if FLT_EVAL_METHOD != 0
#error "invar2d needs doubles to be computed as doubles: compile it without -mfpmath=387"
#endif
