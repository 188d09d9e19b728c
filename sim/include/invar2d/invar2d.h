// The C API, in the shared library libinvar2d. docs/c-api.md shows it in use.
//
// A function that returns a status changes nothing if it refuses, and invar2d_last_error() says
// why. One world may be used by one thread at a time.
//
// Later versions add functions, constants, and fields at the end of the two definitions, which
// carry their size for that. All other structs stay as they are.
#ifndef INVAR2D_INVAR2D_H
#define INVAR2D_INVAR2D_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)
// NOLINTBEGIN(modernize-use-using)

typedef enum invar2d_status {
  INVAR2D_OK = 0,
  INVAR2D_REFUSED = 1,    ///< a bad argument, a stale handle or a damaged snapshot
  INVAR2D_TOO_SMALL = 2,  ///< the array is too short; `count` says how long it must be
  INVAR2D_FAILED = 3,  ///< out of memory, or a fault of the library: restore or destroy the world
} invar2d_status;

enum { INVAR2D_BOUNDARY_OPEN = 0, INVAR2D_BOUNDARY_WALLS = 1, INVAR2D_BOUNDARY_WRAP = 2 };
enum { INVAR2D_BODY_DYNAMIC = 0, INVAR2D_BODY_FIXED = 1, INVAR2D_BODY_KINEMATIC = 2 };
/// Automatic is `cut` for a polygon, and `halves` for a disc.
enum { INVAR2D_SPLIT_AUTOMATIC = 0, INVAR2D_SPLIT_CUT = 1, INVAR2D_SPLIT_HALVES = 2 };
enum { INVAR2D_CONTACT_BEGIN = 0, INVAR2D_CONTACT_IMPACT = 1, INVAR2D_CONTACT_END = 2 };
/// Only in a world restored from a C++ snapshot: a is a crushable body, and b presses on it.
enum { INVAR2D_CONTACT_CRUSH = 3 };
enum { INVAR2D_EVENT_SPAWN = 0, INVAR2D_EVENT_REMOVE = 1, INVAR2D_EVENT_SPLIT = 2 };
/// For a body's mass and material: what the world's defaults give.
enum { INVAR2D_INHERIT = -1 };

typedef struct invar2d_world invar2d_world;

/// A handle. 0 is no body; events and casts also name the walls.
typedef uint64_t invar2d_body;
#define INVAR2D_WALLS_ID ((invar2d_body)1 << 32)

typedef struct invar2d_vec2 {
  double x, y;
} invar2d_vec2;

/// Start one with invar2d_init_world_def.
typedef struct invar2d_world_def {
  uint32_t struct_size;
  int32_t boundary;  ///< INVAR2D_BOUNDARY_…
  uint64_t seed;
  double dt;
  invar2d_vec2 size;  ///< of walls and the torus
  invar2d_vec2 gravity;
  double density, restitution, friction;  ///< the defaults of bodies and walls
} invar2d_world_def;

/// Start one with invar2d_init_body_def.
typedef struct invar2d_body_def {
  uint32_t struct_size;
  int32_t type;                  ///< INVAR2D_BODY_…
  int32_t sensor;                ///< if not 0, it reports contacts and pushes nothing
  int32_t split_mode;            ///< INVAR2D_SPLIT_…
  const invar2d_vec2* vertices;  ///< a simple polygon, which is copied; a disc if there are none
  size_t vertex_count;
  double radius;          ///< of the disc
  invar2d_vec2 position;  ///< of the centroid
  double angle;
  invar2d_vec2 velocity;
  double spin;
  double mass, density, restitution, friction;  ///< each may be INVAR2D_INHERIT
  double damping, spin_damping;
  double split_separation;  ///< the speed at which fragments part
} invar2d_body_def;

typedef struct invar2d_body_state {
  invar2d_body body;
  invar2d_vec2 position;
  double angle;
  invar2d_vec2 velocity;
  double spin;
  double mass, inertia;  ///< 0 unless it is dynamic
  double radius;         ///< from the centroid to the farthest point
  int32_t type;          ///< INVAR2D_BODY_…
} invar2d_body_state;

typedef struct invar2d_line {
  invar2d_vec2 point, direction;
} invar2d_line;

typedef struct invar2d_hit {
  invar2d_body body;  ///< 0 if nothing was hit
  double fraction;    ///< of the way; 0 for a ray that starts inside something
  invar2d_vec2 point;
  invar2d_vec2 normal;  ///< out of what was hit
} invar2d_hit;

/// An end has only `a` and `b`, and either may be gone.
typedef struct invar2d_contact_event {
  invar2d_body a, b;
  invar2d_vec2 point;
  invar2d_vec2 normal;  ///< from a to b
  double depth;
  double impulse, speed;  ///< of an impact, along the normal
  int32_t type;           ///< INVAR2D_CONTACT_…
} invar2d_contact_event;

typedef struct invar2d_body_event {
  invar2d_body body;
  int32_t type;  ///< INVAR2D_EVENT_…
} invar2d_body_event;

typedef struct invar2d_amounts {
  double mass;
  invar2d_vec2 momentum;
  double angular_momentum, energy;
} invar2d_amounts;

/// Relative errors.
typedef struct invar2d_errors {
  double mass, momentum, angular_momentum, energy;
} invar2d_errors;

typedef struct invar2d_ledger {
  invar2d_amounts start, end;
  invar2d_errors residual;  ///< of the worst step
  invar2d_errors drift;     ///< of the whole run
  invar2d_errors change;    ///< of the whole run, with no booking taken off
  invar2d_errors split;     ///< of the worst split
  double numerical;         ///< the share of the energy that finite steps and overlaps account for
  int32_t finite;           ///< 0 once a state has had a NaN or an infinity
} invar2d_ledger;

/// Such as "0.1.0".
const char* invar2d_version(void);
uint32_t invar2d_physics_revision(void);
/// Of this thread's last call that did not return INVAR2D_OK. It lasts until the next such call.
const char* invar2d_last_error(void);

// These fill in the defaults. Pass `sizeof` the struct as your program knows it.
invar2d_status invar2d_init_world_def(invar2d_world_def* def, size_t struct_size);
invar2d_status invar2d_init_body_def(invar2d_body_def* def, size_t struct_size);

invar2d_status invar2d_create(const invar2d_world_def* def, invar2d_world** world);
/// Takes NULL too.
void invar2d_destroy(invar2d_world* world);

/// Starts the ledger from the world as it stands. Call it once the first bodies are there.
invar2d_status invar2d_open_books(invar2d_world* world);
invar2d_status invar2d_step(invar2d_world* world);

/// `body` may be NULL.
invar2d_status invar2d_spawn(invar2d_world* world, const invar2d_body_def* def, invar2d_body* body);
invar2d_status invar2d_remove(invar2d_world* world, invar2d_body body);
/// At a point of the world, or at the centroid if `point` is NULL.
invar2d_status invar2d_apply_impulse(invar2d_world* world, invar2d_body body, invar2d_vec2 impulse,
                                     const invar2d_vec2* point);
invar2d_status invar2d_set_velocity(invar2d_world* world, invar2d_body body, invar2d_vec2 velocity,
                                    double spin);
/// Along `line`, or a seeded one through the centroid if that is NULL. `count` is the number of
/// fragments, 0 if the line misses, for invar2d_read_fragments.
invar2d_status invar2d_split(invar2d_world* world, invar2d_body body, const invar2d_line* line,
                             size_t* count);
/// The first hit on the segment. Sensors are not seen.
invar2d_status invar2d_cast_ray(const invar2d_world* world, invar2d_vec2 from, invar2d_vec2 to,
                                invar2d_hit* hit);

// Each of these sets `count` to the number of items there are, and writes them if `capacity` holds
// them all. To ask for the number alone, pass NULL and 0.

/// Every body, in a fixed order.
invar2d_status invar2d_read_states(const invar2d_world* world, invar2d_body_state* states,
                                   size_t capacity, size_t* count);
/// A polygon's outline about its centroid, not turned; none for a disc.
invar2d_status invar2d_read_vertices(const invar2d_world* world, invar2d_body body,
                                     invar2d_vec2* vertices, size_t capacity, size_t* count);
/// Of the last invar2d_split.
invar2d_status invar2d_read_fragments(const invar2d_world* world, invar2d_body* fragments,
                                      size_t capacity, size_t* count);
/// Of the last step.
invar2d_status invar2d_read_contact_events(const invar2d_world* world,
                                           invar2d_contact_event* events, size_t capacity,
                                           size_t* count);
/// Of the last step and the calls before it.
invar2d_status invar2d_read_body_events(const invar2d_world* world, invar2d_body_event* events,
                                        size_t capacity, size_t* count);
/// A snapshot, in a form that is the same on every machine.
invar2d_status invar2d_save(const invar2d_world* world, uint8_t* bytes, size_t capacity,
                            size_t* count);

/// The snapshot must come from a world with the same definition.
invar2d_status invar2d_restore(invar2d_world* world, const uint8_t* bytes, size_t count);
/// Equal for worlds in the same state, on every machine.
invar2d_status invar2d_hash(const invar2d_world* world, uint64_t* hash);
invar2d_status invar2d_read_ledger(const invar2d_world* world, invar2d_ledger* ledger);
/// What has been booked to one cause, such as "friction".
invar2d_status invar2d_read_account(const invar2d_world* world, const char* name,
                                    invar2d_amounts* amounts);

// NOLINTEND(modernize-use-using)
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
