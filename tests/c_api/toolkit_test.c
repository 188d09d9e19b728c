// Joints, tiles, groups, shapes, forces, changes, readings, queries and laws. It prints the hash in
// which each world ends, for scripts/test-platforms to compare.

#include <inttypes.h>

#include "expect.h"

#define WITHIN(value, wanted, error) EXPECT(fabs((value) - (wanted)) < (error))

static invar2d_vec2 at(double x, double y) { return (invar2d_vec2){x, y}; }
static invar2d_pose pose_at(double x, double y) { return (invar2d_pose){{x, y}, 0}; }

static invar2d_world* made(invar2d_world_def def) {
  invar2d_world* world = NULL;
  def.laws = INVAR2D_LAWS_ALL;
  OK(invar2d_create(&def, &world));
  return world;
}

static invar2d_world_def falling(void) {
  invar2d_world_def def = world_def();
  def.gravity.y = -10;
  def.restitution = 0;
  return def;
}

static invar2d_body_def box_at(invar2d_shape** shape, double width, double height,
                               invar2d_vec2 place) {
  invar2d_body_def def = body_def();
  OK(invar2d_make_box(width, height, shape));
  def.shape = *shape;
  def.position = place;
  return def;
}

static invar2d_body spawned(invar2d_world* world, invar2d_body_def def, invar2d_shape** shape) {
  invar2d_body body = 0;
  OK(invar2d_spawn(world, &def, &body));
  invar2d_destroy_shape(*shape);
  return body;
}

static invar2d_body_state state_of(const invar2d_world* world, invar2d_body body) {
  invar2d_body_state state;
  OK(invar2d_read_state(world, body, &state));
  return state;
}

static invar2d_joint_def joint_def(int type, invar2d_body body) {
  invar2d_joint_def def;
  OK(invar2d_init_joint_def(&def, sizeof def));
  def.type = type;
  def.a = body;
  return def;
}

static void finish(invar2d_world* world, const char* name) {
  size_t laws = 0;
  for (invar2d_law law; invar2d_law_name(laws) != NULL; ++laws) {
    OK(invar2d_read_law(world, invar2d_law_name(laws), &law));
    EXPECT(law.worst <= law.limit);
  }
  EXPECT(laws == 7);
  printf("%s %016" PRIx64 "\n", name, hash_after(world, 0));
  invar2d_destroy(world);
}

static void a_rod_carries_a_weight_and_a_weak_one_breaks(void) {
  invar2d_world* world = made(falling());
  const invar2d_vec2 hook = {0, 3};
  invar2d_joint_def def = joint_def(INVAR2D_JOINT_DISTANCE, add_disc(world, 0, 0));
  invar2d_joint rod = 0;
  invar2d_joint_state state;
  invar2d_joint_break broken;
  size_t count = 0;
  def.anchor_b = &hook;
  OK(invar2d_add_joint(world, &def, &rod));
  OK(invar2d_set_user_data(world, rod, 7));
  hash_after(world, 10);
  OK(invar2d_read_joints(world, &state, 1, &count));
  EXPECT(state.joint == rod && state.a == def.a && state.b == 0 && state.user_data == 7);
  WITHIN(state.force.y, 20, 1e-9);
  NEAR(state.length, 3);
  EXPECT(invar2d_remove(world, rod) == INVAR2D_REFUSED);
  EXPECT(invar2d_remove_joint(world, def.a) == INVAR2D_REFUSED);
  OK(invar2d_remove_joint(world, rod));
  EXPECT(!invar2d_exists(world, rod) && invar2d_exists(world, def.a));

  def.break_force = 19;
  OK(invar2d_add_joint(world, &def, &rod));
  OK(invar2d_step(world));
  OK(invar2d_read_joint_breaks(world, &broken, 1, &count));
  EXPECT(count == 1 && broken.joint == rod && broken.force.y > 19);
  finish(world, __func__);
}

static void a_motor_follows_its_speed_up_to_its_limit(void) {
  invar2d_world* world = made(world_def());
  const invar2d_motor motor = {1, 1000, 0};
  const invar2d_limits limits = {-0.5, 3};
  invar2d_joint_def def = joint_def(INVAR2D_JOINT_HINGE, add_disc(world, 0, 0));
  invar2d_joint hinge = 0;
  invar2d_joint_state state;
  def.motor = &motor;
  def.limits = &limits;
  OK(invar2d_add_joint(world, &def, &hinge));
  hash_after(world, 30);
  WITHIN(state_of(world, def.a).spin, 1, 1e-9);
  OK(invar2d_change_joint(world, hinge, INVAR2D_SETTING_SPEED, -2));
  hash_after(world, 90);
  OK(invar2d_read_joint(world, hinge, &state));
  WITHIN(state.angle, -0.5, 1e-3);
  EXPECT(invar2d_set_target(world, hinge, at(1, 1)) == INVAR2D_REFUSED);
  REFUSED(invar2d_change_joint(world, hinge, 9, 0), "setting");
  finish(world, __func__);
}

static void tiles_bear_a_crate_and_a_character(void) {
  const uint8_t cells[] = {1, 1, 1, 1, 0, 0, 0, 1};
  const uint16_t kinds[] = {0, 0, 0, 0, 0, 0, 0, 1};
  const invar2d_vec2 slope[] = {{0, 0}, {2, 0}, {2, 1}};
  const invar2d_slide_options usual = {INVAR2D_INHERIT, INVAR2D_INHERIT, INVAR2D_INHERIT};
  invar2d_shape* shape = NULL;
  OK(invar2d_make_polygon(slope, 3, &shape));
  const invar2d_tile_kind kind = {shape, {0, 0}, NULL};
  const invar2d_tile_map map = {{2, 1}, 0, -1, 4, 2, cells, 0, &kind, 1, kinds};
  invar2d_world_def settings = falling();
  settings.tiles = &map;
  settings.sleep = 1;
  invar2d_world* world = made(settings);
  invar2d_destroy_shape(shape);

  invar2d_body_def def = box_at(&shape, 1, 1, at(1, 0.5));
  def.name = "crate";
  const invar2d_body crate = spawned(world, def, &shape);
  invar2d_touch touch;
  invar2d_body_info info;
  invar2d_hit hit;
  size_t count = 0;
  hash_after(world, 10);
  OK(invar2d_read_touches(world, &touch, 1, &count));
  EXPECT(count == 1 && touch.a == crate && touch.b == INVAR2D_TILES_ID && touch.parts.a == -1);
  WITHIN(touch.force.y, -10, 1e-6);
  hash_after(world, 60);
  OK(invar2d_read_body_info(world, crate, &info));
  EXPECT(info.asleep && strcmp(info.name, "crate") == 0);
  OK(invar2d_cast_ray(world, at(7, 5), at(7, -5), &hit));
  WITHIN(hit.point.y, 0.5, 1e-9);

  def = box_at(&shape, 1, 1, at(3, 0.5));
  def.type = INVAR2D_BODY_KINEMATIC;
  const invar2d_body hero = spawned(world, def, &shape);
  invar2d_slide slide;
  OK(invar2d_move_and_slide(world, hero, at(0.25, -0.1), &usual, &slide));
  OK(invar2d_step(world));
  OK(invar2d_settle(world, hero, &usual, &slide));
  EXPECT(slide.grounded && slide.ground == INVAR2D_TILES_ID);
  WITHIN(state_of(world, hero).position.x, 3.25, 1e-9);
  finish(world, __func__);
}

static void groups_choose_a_material_or_pass_through(void) {
  const invar2d_pair_material clay = {{"a", "b"}, 0, INVAR2D_INHERIT, INVAR2D_INHERIT};
  const char* const ignored = "b";
  invar2d_world_def settings = world_def();
  settings.pairs = &clay;
  settings.pair_count = 1;
  invar2d_world* world = made(settings);
  const invar2d_body left = add_disc(world, -2, 4);
  const invar2d_body right = add_disc(world, 2, 0);
  invar2d_body_def def = body_def();
  def.group = "a";
  OK(invar2d_change_body(world, left, &def, INVAR2D_CHANGE_GROUP));
  def.group = "b";
  OK(invar2d_change_body(world, right, &def, INVAR2D_CHANGE_GROUP));
  hash_after(world, 60);
  WITHIN(state_of(world, right).velocity.x, 2, 1e-9);

  def.ignore = &ignored;
  def.ignore_count = 1;
  def.mass = 5;
  OK(invar2d_change_body(world, left, &def, INVAR2D_CHANGE_IGNORE | INVAR2D_CHANGE_MASS));
  OK(invar2d_set_velocity(world, left, at(8, 0), 0));
  hash_after(world, 60);
  NEAR(state_of(world, left).velocity.x, 8);
  NEAR(state_of(world, left).mass, 5);
  REFUSED(invar2d_change_body(world, left, &def, 1U << 20U), "fields");
  finish(world, __func__);
}

static void attraction_and_forces_give_their_impulses(void) {
  invar2d_world_def settings = world_def();
  settings.attraction = 50;
  invar2d_world* world = made(settings);
  const invar2d_body disc = add_disc(world, 0, 0);
  const invar2d_body other = add_disc(world, 10, 0);
  invar2d_body_info gone;
  size_t count = 0;
  OK(invar2d_step(world));
  WITHIN(state_of(world, disc).velocity.x, 1.0 / 60, 1e-6);  // G m / r² = 1

  OK(invar2d_set_user_data(world, other, 9));
  OK(invar2d_remove(world, other));
  OK(invar2d_damp(world, disc, 0, 1));
  OK(invar2d_move(world, disc, pose_at(0, 0)));
  OK(invar2d_set_force(world, disc, at(4, 0), 0));
  OK(invar2d_apply_force(world, disc, at(0, 120), NULL));
  OK(invar2d_apply_torque(world, disc, 60));
  OK(invar2d_apply_angular_impulse(world, disc, 2));
  OK(invar2d_step(world));
  OK(invar2d_read_body_event_infos(world, &gone, 1, &count));
  EXPECT(count == 1 && gone.user_data == 9);
  hash_after(world, 59);
  NEAR(state_of(world, disc).velocity.x, 2);
  NEAR(state_of(world, disc).velocity.y, 1);
  NEAR(state_of(world, disc).spin, 3);
  invar2d_body_def def = body_def();
  OK(invar2d_describe(world, disc, &def));
  EXPECT(def.force.x == 4 && def.mass == 2 && def.friction == INVAR2D_INHERIT);
  finish(world, __func__);
}

static void shapes_have_their_areas_and_a_compound_falls_into_parts(void) {
  const double pi = 3.14159265358979323846;
  const invar2d_vec2 points[] = {{0, 0}, {4, 0}, {4, 3}};
  invar2d_world* world = made(world_def());
  invar2d_shape* shapes[7] = {NULL};
  invar2d_shape_info info;
  invar2d_pose pose;
  invar2d_body body = 0;
  size_t count = 0;
  OK(invar2d_make_box(2, 2, &shapes[0]));
  OK(invar2d_make_rounded(shapes[0], 1, &shapes[1]));
  OK(invar2d_read_shape(shapes[1], &info));
  NEAR(info.area, 4 + 8 + pi);
  OK(invar2d_make_chain(points, 3, 1, &shapes[2]));
  OK(invar2d_read_shape(shapes[2], &info));
  OK(invar2d_read_shape_vertices(shapes[2], NULL, 0, &count));
  EXPECT(info.kind == INVAR2D_SHAPE_CHAIN && info.is_loop && count == 3);
  OK(invar2d_make_capsule(2, 0.5, &shapes[3]));

  const invar2d_part parts[] = {{shapes[0], &points[0], 0, NULL, NULL, 0},
                                {shapes[3], &points[1], 0, NULL, "arm", 0}};
  OK(invar2d_make_compound(parts, 2, &shapes[4]));
  invar2d_body_def def = body_def();
  def.shape = shapes[4];
  OK(invar2d_spawn(world, &def, &body));
  NEAR(state_of(world, body).mass, 4 + 2 + pi / 4);
  OK(invar2d_copy_body_shape(world, body, &shapes[5]));
  OK(invar2d_copy_part(shapes[5], 1, &pose, &shapes[6]));
  NEAR(pose.position.x, 4 * 4 / (6 + pi / 4));
  OK(invar2d_split(world, body, &(invar2d_line){{-1, 0}, {0, 1}}, &count));
  EXPECT(count == 2);
  hash_after(world, 5);
  for (size_t k = 0; k < 7; ++k) {
    invar2d_destroy_shape(shapes[k]);
  }
  REFUSED(invar2d_make_circle(-1, &shapes[0]), "radius");
  EXPECT(shapes[0] == NULL);
  REFUSED(invar2d_make_polygon(points, (size_t)-1, &shapes[0]), "at most");
  finish(world, __func__);
}

static int is_not(invar2d_body body, void* other) { return body != *(invar2d_body*)other; }

static void queries_heed_their_filter(void) {
  invar2d_world_def settings = world_def();
  settings.boundary = INVAR2D_BOUNDARY_WRAP;
  settings.size = at(100, 100);
  invar2d_world* world = made(settings);
  invar2d_body first = add_disc(world, 5, 0);
  const invar2d_body second = add_disc(world, 9, 0);
  const invar2d_filter filter = {0, is_not, &first};
  invar2d_shape* probe = NULL;
  invar2d_body found[2];
  invar2d_hit hit;
  invar2d_vec2 offset;
  size_t count = 0;
  OK(invar2d_make_circle(1, &probe));
  OK(invar2d_cast(world, probe, pose_at(0, 0), at(10, 0), &filter, &hit));
  EXPECT(hit.body == second);
  WITHIN(hit.fraction, 0.7, 1e-6);
  OK(invar2d_overlap(world, NULL, pose_at(5, 99.5), NULL, found, 2, &count));
  EXPECT(count == 1 && found[0] == first);
  OK(invar2d_overlap_box(world, at(0, 0), at(20, 1), &filter, found, 2, &count));
  EXPECT(count == 1 && found[0] == second);
  OK(invar2d_offset_between(world, at(1, 1), at(99, 1), &offset));
  NEAR(offset.x, -2);
  invar2d_destroy_shape(probe);
  finish(world, __func__);
}

static void a_crushed_crate_breaks_a_law(void) {
  invar2d_world_def settings = falling();
  settings.boundary = INVAR2D_BOUNDARY_WALLS;
  invar2d_world* world = made(settings);
  invar2d_shape* shape = NULL;
  invar2d_body_def def = box_at(&shape, 1, 1, at(0.5, 0.5));
  def.name = "crate";
  spawned(world, def, &shape);
  def = box_at(&shape, 1, 4, at(1.5, 2));
  def.type = INVAR2D_BODY_KINEMATIC;
  def.velocity.x = -3;
  spawned(world, def, &shape);
  invar2d_law law = {0, 0, 0, 0};
  for (int step = 0; step < 30 && law.value <= law.limit; ++step) {
    OK(invar2d_step(world));
    OK(invar2d_read_law(world, "penetration", &law));
  }
  char cause[400];
  invar2d_body bodies[4];
  invar2d_body crate = 0;
  invar2d_audit audit;
  invar2d_counters counters;
  size_t count = 0;
  EXPECT(law.worst > law.limit);
  OK(invar2d_read_law_cause(world, "penetration", cause, sizeof cause, &count));
  EXPECT(strstr(cause, "crate is crushed") != NULL && count == strlen(cause) + 1);
  OK(invar2d_find(world, "crate", &crate));
  OK(invar2d_read_law_bodies(world, "penetration", bodies, 4, &count));
  EXPECT(count > 0 && bodies[0] == crate);
  OK(invar2d_read_audit(world, &audit));
  OK(invar2d_read_counters(world, &counters));
  EXPECT(audit.finite && audit.deepest_overlap > 0.1 && counters.body_steps == audit.steps);
  REFUSED(invar2d_read_law(world, "magic", &law), "no law");
  invar2d_destroy(world);

  settings = world_def();
  OK(invar2d_create(&settings, &world));
  REFUSED(invar2d_read_law(world, "energy", &law), "laws");
  invar2d_destroy(world);
}

int main(void) {
  a_rod_carries_a_weight_and_a_weak_one_breaks();
  a_motor_follows_its_speed_up_to_its_limit();
  tiles_bear_a_crate_and_a_character();
  groups_choose_a_material_or_pass_through();
  attraction_and_forces_give_their_impulses();
  shapes_have_their_areas_and_a_compound_falls_into_parts();
  queries_heed_their_filter();
  a_crushed_crate_breaks_a_law();
  return 0;
}
