// The C API, in the shared library libinvar2d. docs/c-api.md shows it in use.
//
// A function that returns a status changes nothing if it refuses, and invar2d_last_error() says
// why. One world may be used by one thread at a time. What a field means is told at its namesake in
// the C++ headers. A pointer that you give is not kept beyond the call.
//
// Later versions add functions, constants, and fields at the end of the three definitions, which
// carry their size for that. All other structs stay as they are.
#ifndef INVAR2D_INVAR2D_H
#define INVAR2D_INVAR2D_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(INVAR2D_BUILDING_C_API)
#define INVAR2D_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define INVAR2D_API __attribute__((visibility("default")))
#else
#define INVAR2D_API
#endif

#ifdef __cplusplus
extern "C" {
#endif
// NOLINTBEGIN(modernize-use-using)

typedef enum invar2d_status {
  INVAR2D_OK = 0,
  INVAR2D_REFUSED = 1,    ///< a bad argument, a stale handle or a damaged snapshot
  INVAR2D_TOO_SMALL = 2,  ///< the array is too short; `count` says how long it must be
  INVAR2D_FAILED = 3,  ///< out of memory, or a fault of the library: restore or destroy the world
} invar2d_status;

enum { INVAR2D_BOUNDARY_OPEN = 0, INVAR2D_BOUNDARY_WALLS = 1, INVAR2D_BOUNDARY_WRAP = 2 };
enum { INVAR2D_BODY_DYNAMIC = 0, INVAR2D_BODY_FIXED = 1, INVAR2D_BODY_KINEMATIC = 2 };
/// Automatic is `cut` for a polygon, `parts` for a compound, and `halves` for a round shape.
enum { INVAR2D_SPLIT_AUTOMATIC = 0, INVAR2D_SPLIT_CUT = 1, INVAR2D_SPLIT_HALVES = 2 };
enum { INVAR2D_SPLIT_ARCADE = 3, INVAR2D_SPLIT_PARTS = 4 };
enum { INVAR2D_CONTACT_BEGIN = 0, INVAR2D_CONTACT_IMPACT = 1, INVAR2D_CONTACT_END = 2 };
/// a is a crushable body, and b presses on it.
enum { INVAR2D_CONTACT_CRUSH = 3 };
enum { INVAR2D_EVENT_SPAWN = 0, INVAR2D_EVENT_REMOVE = 1, INVAR2D_EVENT_SPLIT = 2 };
/// For a number that is left out: it is then what the world or the shape gives, or there is no
/// limit.
enum { INVAR2D_INHERIT = -1 };
enum {
  INVAR2D_SHAPE_CIRCLE = 0,
  INVAR2D_SHAPE_POLYGON = 1,
  INVAR2D_SHAPE_CAPSULE = 2,
  INVAR2D_SHAPE_CHAIN = 3,
  INVAR2D_SHAPE_COMPOUND = 4,
};
enum {
  INVAR2D_JOINT_DISTANCE = 0,
  INVAR2D_JOINT_SPRING = 1,
  INVAR2D_JOINT_HINGE = 2,
  INVAR2D_JOINT_SLIDER = 3,
  INVAR2D_JOINT_WELD = 4,
  INVAR2D_JOINT_ROPE = 5,
  INVAR2D_JOINT_WHEEL = 6,
  INVAR2D_JOINT_TARGET = 7,
};
/// Of a motor; the last also of a target.
enum { INVAR2D_SETTING_SPEED = 0, INVAR2D_SETTING_MAX_TORQUE = 1, INVAR2D_SETTING_MAX_FORCE = 2 };
enum { INVAR2D_LAWS_OFF = 0, INVAR2D_LAWS_AUTOMATIC = 1, INVAR2D_LAWS_ALL = 2 };
/// The fields that invar2d_change_body takes, to be joined with |.
enum {
  INVAR2D_CHANGE_TYPE = 1 << 0,
  INVAR2D_CHANGE_MASS = 1 << 1,
  INVAR2D_CHANGE_MATERIAL = 1 << 2,  ///< those of its four numbers that are not INVAR2D_INHERIT
  INVAR2D_CHANGE_GROUP = 1 << 3,
  INVAR2D_CHANGE_IGNORE = 1 << 4,
  INVAR2D_CHANGE_SENSOR = 1 << 5,
  INVAR2D_CHANGE_GRAVITY_SCALE = 1 << 6,
  INVAR2D_CHANGE_FIXED_ROTATION = 1 << 7,
  INVAR2D_CHANGE_SURFACE_VELOCITY = 1 << 8,
};

typedef struct invar2d_world invar2d_world;
/// It never changes, and belongs to no world. Whatever is made from it has a copy.
typedef struct invar2d_shape invar2d_shape;

/// A handle. 0 is no body; events and casts also name the walls and the tiles.
typedef uint64_t invar2d_body;
#define INVAR2D_WALLS_ID ((invar2d_body)1 << 32)
#define INVAR2D_TILES_ID (INVAR2D_WALLS_ID + 1)
/// A handle, which no body has. 0 is no joint.
typedef uint64_t invar2d_joint;

typedef struct invar2d_vec2 {
  double x, y;
} invar2d_vec2;

typedef struct invar2d_pose {
  invar2d_vec2 position;  ///< of the centroid
  double angle;
} invar2d_pose;

/// Set all four: each may be INVAR2D_INHERIT, but 0 is 0.
typedef struct invar2d_material {
  double density, restitution, friction, rolling_resistance;
} invar2d_material;

/// One shape of a compound. All but `shape` may be 0 or NULL.
typedef struct invar2d_part {
  const invar2d_shape* shape;
  const invar2d_vec2* position;  ///< of its centroid; NULL for where its own points put it
  double angle;
  const invar2d_material* material;  ///< in place of its body's
  const char* name;
  int32_t sensor;
} invar2d_part;

typedef struct invar2d_shape_info {
  int32_t kind;  ///< INVAR2D_SHAPE_…
  int32_t is_loop;
  double radius;  ///< from the centroid to the farthest point
  double rounding, area, second_moment;
  invar2d_vec2 centroid;  ///< among the points that it was made from
  size_t part_count;
} invar2d_shape_info;

/// The material of contacts between two groups. Each number may be INVAR2D_INHERIT.
typedef struct invar2d_pair_material {
  const char* groups[2];
  double restitution, friction, rolling_resistance;
} invar2d_pair_material;

/// A tile that is more than a plain solid cell. Each field may be 0 or NULL.
typedef struct invar2d_tile_kind {
  const invar2d_shape* shape;  ///< from the cell's low corner; NULL for the whole cell
  invar2d_vec2 one_way;
  const invar2d_material* material;
} invar2d_tile_kind;

/// Cell (c, r) spans c to c + 1 times the tile's width, and r to r + 1 times its height.
typedef struct invar2d_tile_map {
  invar2d_vec2 tile_size;
  int64_t first_column, first_row, columns, rows;
  const uint8_t* cells;  ///< row by row; 0 is empty
  int32_t solid_outside;
  const invar2d_tile_kind* kinds;
  size_t kind_count;
  const uint16_t* cell_kinds;  ///< NULL, or for each cell its place among `kinds` from 1, or 0
} invar2d_tile_map;

/// Start one with invar2d_init_world_def.
typedef struct invar2d_world_def {
  uint32_t struct_size;
  int32_t boundary;  ///< INVAR2D_BOUNDARY_…
  uint64_t seed;
  double dt;
  invar2d_vec2 size;  ///< of walls and the torus
  invar2d_vec2 gravity;
  double density, restitution, friction;  ///< the defaults of bodies and walls
  double rolling_resistance;
  int32_t sleep;
  int32_t laws;  ///< INVAR2D_LAWS_…; it changes no result
  const invar2d_pair_material* pairs;
  size_t pair_count;
  const invar2d_tile_map* tiles;
  double attraction;  ///< the constant between all dynamic bodies; 0 for none
  double attraction_softening;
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
  double split_separation;     ///< the speed at which fragments part
  const invar2d_shape* shape;  ///< in place of `vertices` and `radius`
  const char* name;
  const char* group;
  const char* const* ignore;  ///< the groups that it passes through
  size_t ignore_count;
  int32_t crushable, fixed_rotation;
  double inertia, rolling_resistance;  ///< each may be INVAR2D_INHERIT
  invar2d_vec2 force;                  ///< in every step
  double torque;
  double gravity_scale;
  invar2d_vec2 one_way, surface_velocity;  ///< in its own frame
  int32_t split_generations;               ///< INVAR2D_INHERIT for no limit
  int32_t split_lossy;
  double split_scale, split_spin_factor;  ///< of halves
  const invar2d_shape* const* split_shapes;
  size_t split_shape_count;
  double split_min_scale, split_max_scale, split_min_kick, split_max_kick;  ///< of an arcade split
  uint64_t user_data;
} invar2d_body_def;

typedef struct invar2d_limits {
  double low, high;
} invar2d_limits;

typedef struct invar2d_motor {
  double speed, max_torque, max_force;
} invar2d_motor;

/// Start one with invar2d_init_joint_def. Points are in the world, and each pointer may be NULL.
typedef struct invar2d_joint_def {
  uint32_t struct_size;
  int32_t type;  ///< INVAR2D_JOINT_…
  invar2d_body a;
  invar2d_body b;                ///< 0 for the world
  const invar2d_vec2* anchor_a;  ///< these two: distance, spring and rope
  const invar2d_vec2* anchor_b;
  const invar2d_vec2* anchor;  ///< the other types
  const invar2d_vec2* target;
  const invar2d_limits* limits;
  const invar2d_motor* motor;
  invar2d_vec2 axis;
  double stiffness, damping;
  double length, max_force, break_force, break_torque;  ///< each may be INVAR2D_INHERIT
  int32_t collide;
  uint64_t user_data;
} invar2d_joint_def;

typedef struct invar2d_joint_state {
  invar2d_joint joint;
  invar2d_body a, b;
  invar2d_vec2 anchor_a, anchor_b;
  invar2d_vec2 force;  ///< these two: on a, as means over the last step
  double torque;
  double angle, travel, length;
  uint64_t user_data;
  int32_t type;  ///< INVAR2D_JOINT_…
} invar2d_joint_state;

typedef struct invar2d_joint_break {
  invar2d_joint joint;
  invar2d_body a, b;
  invar2d_vec2 point, force;
  double torque;
  uint64_t user_data;
} invar2d_joint_break;

/// The texts last until the world next changes.
typedef struct invar2d_body_info {
  const char* name;
  const char* group;
  uint64_t user_data;
  int32_t asleep;
} invar2d_body_info;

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

/// NULL in its place sees all but sensors.
typedef struct invar2d_filter {
  int32_t sensors;  ///< whether they are seen
  /// NULL, or 0 for a body that is not to be seen. It must not change the world.
  int (*accepts)(invar2d_body body, void* context);
  void* context;
} invar2d_filter;

typedef struct invar2d_slide_options {
  double max_slope, max_step, max_push_mass;  ///< each may be INVAR2D_INHERIT
} invar2d_slide_options;

typedef struct invar2d_slide {
  invar2d_vec2 moved;
  int32_t blocked_x, blocked_y, grounded, crushed;
  invar2d_body ground;  ///< 0 for none
  invar2d_vec2 ground_point, ground_normal, ground_velocity;
} invar2d_slide;

/// Places among the parts of two bodies; -1 for a body that is no compound.
typedef struct invar2d_part_pair {
  int32_t a, b;
} invar2d_part_pair;

typedef struct invar2d_touch {
  invar2d_body a, b;
  invar2d_vec2 point;
  invar2d_vec2 normal;  ///< from a to b
  double depth;
  invar2d_vec2 force;  ///< on b, as a mean over the step
  invar2d_part_pair parts;
  int32_t sensor;
} invar2d_touch;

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

/// The errors of the last step alone.
typedef struct invar2d_audit {
  uint64_t steps;  ///< how many have finished
  invar2d_errors residual, split;
  double deepest_overlap;
  int32_t finite;
} invar2d_audit;

/// A law holds for as long as `worst` is not above `limit`.
typedef struct invar2d_law {
  double value;  ///< in the last step
  double worst;  ///< of all steps
  double limit;
  invar2d_joint joint;  ///< the one at fault in the last step, or 0
} invar2d_law;

typedef struct invar2d_counters {
  uint64_t body_steps, pair_checks, narrow_checks, contacts, impacts, body_substeps, solver_rows;
} invar2d_counters;

/// Such as "0.2.0".
INVAR2D_API const char* invar2d_version(void);
INVAR2D_API uint32_t invar2d_physics_revision(void);
/// Of this thread's last call that did not return INVAR2D_OK. It lasts until the next such call.
INVAR2D_API const char* invar2d_last_error(void);

// These fill in the defaults. Pass `sizeof` the struct as your program knows it.
INVAR2D_API invar2d_status invar2d_init_world_def(invar2d_world_def* def, size_t struct_size);
INVAR2D_API invar2d_status invar2d_init_body_def(invar2d_body_def* def, size_t struct_size);
INVAR2D_API invar2d_status invar2d_init_joint_def(invar2d_joint_def* def, size_t struct_size);

// Each of these makes a shape, for you to destroy.
INVAR2D_API invar2d_status invar2d_make_circle(double radius, invar2d_shape** shape);
INVAR2D_API invar2d_status invar2d_make_box(double width, double height, invar2d_shape** shape);
/// Convex or concave, wound either way.
INVAR2D_API invar2d_status invar2d_make_polygon(const invar2d_vec2* points, size_t count,
                                                invar2d_shape** shape);
INVAR2D_API invar2d_status invar2d_make_capsule(double length, double radius,
                                                invar2d_shape** shape);
/// A segment is a chain of two points.
INVAR2D_API invar2d_status invar2d_make_chain(const invar2d_vec2* points, size_t count, int loop,
                                              invar2d_shape** shape);
INVAR2D_API invar2d_status invar2d_make_compound(const invar2d_part* parts, size_t count,
                                                 invar2d_shape** shape);
/// A convex polygon, grown by `radius` all round.
INVAR2D_API invar2d_status invar2d_make_rounded(const invar2d_shape* polygon, double radius,
                                                invar2d_shape** shape);
INVAR2D_API invar2d_status invar2d_copy_body_shape(const invar2d_world* world, invar2d_body body,
                                                   invar2d_shape** shape);
/// `pose` is about the compound's centroid.
INVAR2D_API invar2d_status invar2d_copy_part(const invar2d_shape* compound, size_t index,
                                             invar2d_pose* pose, invar2d_shape** shape);
/// Takes NULL too.
INVAR2D_API void invar2d_destroy_shape(invar2d_shape* shape);
INVAR2D_API invar2d_status invar2d_read_shape(const invar2d_shape* shape, invar2d_shape_info* info);

INVAR2D_API invar2d_status invar2d_create(const invar2d_world_def* def, invar2d_world** world);
/// Takes NULL too.
INVAR2D_API void invar2d_destroy(invar2d_world* world);

/// Starts the ledger from the world as it stands. Call it once the first bodies are there.
INVAR2D_API invar2d_status invar2d_open_books(invar2d_world* world);
INVAR2D_API invar2d_status invar2d_step(invar2d_world* world);

/// `body` may be NULL.
INVAR2D_API invar2d_status invar2d_spawn(invar2d_world* world, const invar2d_body_def* def,
                                         invar2d_body* body);
INVAR2D_API invar2d_status invar2d_remove(invar2d_world* world, invar2d_body body);
/// At a point of the world, or at the centroid if `point` is NULL.
INVAR2D_API invar2d_status invar2d_apply_impulse(invar2d_world* world, invar2d_body body,
                                                 invar2d_vec2 impulse, const invar2d_vec2* point);
INVAR2D_API invar2d_status invar2d_set_velocity(invar2d_world* world, invar2d_body body,
                                                invar2d_vec2 velocity, double spin);
INVAR2D_API invar2d_status invar2d_apply_angular_impulse(invar2d_world* world, invar2d_body body,
                                                         double impulse);
/// Replaces the force and the torque that act in every step.
INVAR2D_API invar2d_status invar2d_set_force(invar2d_world* world, invar2d_body body,
                                             invar2d_vec2 force, double torque);
/// These two add to them for the next step alone. The point is taken as for an impulse.
INVAR2D_API invar2d_status invar2d_apply_force(invar2d_world* world, invar2d_body body,
                                               invar2d_vec2 force, const invar2d_vec2* point);
INVAR2D_API invar2d_status invar2d_apply_torque(invar2d_world* world, invar2d_body body,
                                                double torque);
INVAR2D_API invar2d_status invar2d_damp(invar2d_world* world, invar2d_body body,
                                        double velocity_factor, double spin_factor);
/// Puts the body there at once, whatever lies between.
INVAR2D_API invar2d_status invar2d_move(invar2d_world* world, invar2d_body body, invar2d_pose pose);
/// Gives the body those `fields` (INVAR2D_CHANGE_…) of `def`. It keeps its joints and contacts.
INVAR2D_API invar2d_status invar2d_change_body(invar2d_world* world, invar2d_body body,
                                               const invar2d_body_def* def, uint32_t fields);
/// Of a body or of a joint.
INVAR2D_API invar2d_status invar2d_set_user_data(invar2d_world* world, uint64_t handle,
                                                 uint64_t data);
/// The character controller of <invar2d/character.hpp>; the simple one if `options` is NULL.
INVAR2D_API invar2d_status invar2d_move_and_slide(invar2d_world* world, invar2d_body body,
                                                  invar2d_vec2 displacement,
                                                  const invar2d_slide_options* options,
                                                  invar2d_slide* slide);
/// After the step. Brings `slide` up to date.
INVAR2D_API invar2d_status invar2d_settle(invar2d_world* world, invar2d_body body,
                                          const invar2d_slide_options* options,
                                          invar2d_slide* slide);
/// Along `line`, or a seeded one through the centroid if that is NULL. `count` is the number of
/// fragments, 0 if the line misses, for invar2d_read_fragments.
INVAR2D_API invar2d_status invar2d_split(invar2d_world* world, invar2d_body body,
                                         const invar2d_line* line, size_t* count);

/// `joint` may be NULL.
INVAR2D_API invar2d_status invar2d_add_joint(invar2d_world* world, const invar2d_joint_def* def,
                                             invar2d_joint* joint);
INVAR2D_API invar2d_status invar2d_remove_joint(invar2d_world* world, invar2d_joint joint);
/// `setting` is one of INVAR2D_SETTING_…. These two refuse a value that the joint has no use for.
INVAR2D_API invar2d_status invar2d_change_joint(invar2d_world* world, invar2d_joint joint,
                                                int32_t setting, double value);
INVAR2D_API invar2d_status invar2d_set_target(invar2d_world* world, invar2d_joint joint,
                                              invar2d_vec2 target);

/// 1 if it is the handle of a body or of a joint that the world has, and else 0.
INVAR2D_API int invar2d_exists(const invar2d_world* world, uint64_t handle);
/// The first of that name, or 0.
INVAR2D_API invar2d_status invar2d_find(const invar2d_world* world, const char* name,
                                        invar2d_body* body);
INVAR2D_API invar2d_status invar2d_read_state(const invar2d_world* world, invar2d_body body,
                                              invar2d_body_state* state);
INVAR2D_API invar2d_status invar2d_read_body_info(const invar2d_world* world, invar2d_body body,
                                                  invar2d_body_info* info);
/// Fills a definition, started as usual, with the body as it is now. Its pointers are NULL: for
/// those, see invar2d_read_body_info and invar2d_copy_body_shape.
INVAR2D_API invar2d_status invar2d_describe(const invar2d_world* world, invar2d_body body,
                                            invar2d_body_def* def);
INVAR2D_API invar2d_status invar2d_read_joint(const invar2d_world* world, invar2d_joint joint,
                                              invar2d_joint_state* state);

/// The first hit on the segment. Sensors are not seen.
INVAR2D_API invar2d_status invar2d_cast_ray(const invar2d_world* world, invar2d_vec2 from,
                                            invar2d_vec2 to, invar2d_hit* hit);
/// The first hit of a shape that moves without turning, or of a ray if `shape` is NULL.
INVAR2D_API invar2d_status invar2d_cast(const invar2d_world* world, const invar2d_shape* shape,
                                        invar2d_pose from, invar2d_vec2 to,
                                        const invar2d_filter* filter, invar2d_hit* hit);
/// `to` − `from`; on a torus, to the nearest image.
INVAR2D_API invar2d_status invar2d_offset_between(const invar2d_world* world, invar2d_vec2 from,
                                                  invar2d_vec2 to, invar2d_vec2* offset);

// Each of these sets `count` to the number of items there are, and writes them if `capacity` holds
// them all. To ask for the number alone, pass NULL and 0.

/// Every body, in a fixed order.
INVAR2D_API invar2d_status invar2d_read_states(const invar2d_world* world,
                                               invar2d_body_state* states, size_t capacity,
                                               size_t* count);
/// A polygon's outline about its centroid, not turned; none for a disc.
INVAR2D_API invar2d_status invar2d_read_vertices(const invar2d_world* world, invar2d_body body,
                                                 invar2d_vec2* vertices, size_t capacity,
                                                 size_t* count);
/// The same, or the centres of a capsule's caps, or a chain's points.
INVAR2D_API invar2d_status invar2d_read_shape_vertices(const invar2d_shape* shape,
                                                       invar2d_vec2* vertices, size_t capacity,
                                                       size_t* count);
INVAR2D_API invar2d_status invar2d_read_joints(const invar2d_world* world,
                                               invar2d_joint_state* states, size_t capacity,
                                               size_t* count);
/// What a shape overlaps, or a point if `shape` is NULL.
INVAR2D_API invar2d_status invar2d_overlap(const invar2d_world* world, const invar2d_shape* shape,
                                           invar2d_pose pose, const invar2d_filter* filter,
                                           invar2d_body* bodies, size_t capacity, size_t* count);
/// The sides of the box may be infinite.
INVAR2D_API invar2d_status invar2d_overlap_box(const invar2d_world* world, invar2d_vec2 low,
                                               invar2d_vec2 high, const invar2d_filter* filter,
                                               invar2d_body* bodies, size_t capacity,
                                               size_t* count);
/// Of the last invar2d_split.
INVAR2D_API invar2d_status invar2d_read_fragments(const invar2d_world* world,
                                                  invar2d_body* fragments, size_t capacity,
                                                  size_t* count);
/// Of the last step.
INVAR2D_API invar2d_status invar2d_read_contact_events(const invar2d_world* world,
                                                       invar2d_contact_event* events,
                                                       size_t capacity, size_t* count);
/// One for each of those events.
INVAR2D_API invar2d_status invar2d_read_contact_parts(const invar2d_world* world,
                                                      invar2d_part_pair* parts, size_t capacity,
                                                      size_t* count);
/// The pairs that touched in the last step.
INVAR2D_API invar2d_status invar2d_read_touches(const invar2d_world* world, invar2d_touch* touches,
                                                size_t capacity, size_t* count);
INVAR2D_API invar2d_status invar2d_read_joint_breaks(const invar2d_world* world,
                                                     invar2d_joint_break* breaks, size_t capacity,
                                                     size_t* count);
/// Of the last step and the calls before it.
INVAR2D_API invar2d_status invar2d_read_body_events(const invar2d_world* world,
                                                    invar2d_body_event* events, size_t capacity,
                                                    size_t* count);
/// One for each of those events, as the world forgets a body that is gone.
INVAR2D_API invar2d_status invar2d_read_body_event_infos(const invar2d_world* world,
                                                         invar2d_body_info* infos, size_t capacity,
                                                         size_t* count);
/// Those that broke the law most in the last step.
INVAR2D_API invar2d_status invar2d_read_law_bodies(const invar2d_world* world, const char* name,
                                                   invar2d_body* bodies, size_t capacity,
                                                   size_t* count);
/// Why they did, with a remedy. `count` includes the zero at its end.
INVAR2D_API invar2d_status invar2d_read_law_cause(const invar2d_world* world, const char* name,
                                                  char* cause, size_t capacity, size_t* count);
/// A snapshot, in a form that is the same on every machine.
INVAR2D_API invar2d_status invar2d_save(const invar2d_world* world, uint8_t* bytes, size_t capacity,
                                        size_t* count);

/// The snapshot must come from a world with the same definition.
INVAR2D_API invar2d_status invar2d_restore(invar2d_world* world, const uint8_t* bytes,
                                           size_t count);
/// Equal for worlds in the same state, on every machine.
INVAR2D_API invar2d_status invar2d_hash(const invar2d_world* world, uint64_t* hash);
INVAR2D_API invar2d_status invar2d_read_ledger(const invar2d_world* world, invar2d_ledger* ledger);
/// What has been booked to one cause, such as "friction".
INVAR2D_API invar2d_status invar2d_read_account(const invar2d_world* world, const char* name,
                                                invar2d_amounts* amounts);
INVAR2D_API invar2d_status invar2d_read_audit(const invar2d_world* world, invar2d_audit* audit);
/// The names of the laws, such as "energy", from 0 on; NULL after the last.
INVAR2D_API const char* invar2d_law_name(size_t index);
/// Refused in a world whose laws are off.
INVAR2D_API invar2d_status invar2d_read_law(const invar2d_world* world, const char* name,
                                            invar2d_law* law);
INVAR2D_API invar2d_status invar2d_read_counters(const invar2d_world* world,
                                                 invar2d_counters* counters);

// NOLINTEND(modernize-use-using)
#ifdef __cplusplus
}
#endif
#endif
