// What the first release had.

#include "expect.h"

static void equal_discs_swap_velocities(invar2d_world* world) {
  const invar2d_body left = add_disc(world, -2, 3);
  const invar2d_body right = add_disc(world, 2, 0);
  invar2d_contact_event events[4];
  invar2d_body_state states[2];
  invar2d_ledger ledger;
  size_t count = 0;
  double impulse = 0;
  OK(invar2d_open_books(world));
  for (int step = 0; step < 60; ++step) {
    OK(invar2d_step(world));
    OK(invar2d_read_contact_events(world, events, 4, &count));
    for (size_t k = 0; k < count; ++k) {
      EXPECT(events[k].a == left && events[k].b == right);
      impulse += events[k].type == INVAR2D_CONTACT_IMPACT ? events[k].impulse : 0;
    }
  }
  NEAR(impulse, 6);
  OK(invar2d_read_states(world, states, 2, &count));
  EXPECT(count == 2 && states[1].body == right);
  NEAR(states[0].velocity.x, 0);
  NEAR(states[1].velocity.x, 3);
  OK(invar2d_read_ledger(world, &ledger));
  NEAR(ledger.end.energy, 9);
  EXPECT(ledger.finite && ledger.residual.energy < 1e-14 && ledger.change.energy < 1e-14);
}

static void impulses_are_booked_to_input(invar2d_world* world) {
  const invar2d_body disc = add_disc(world, 0, 0);
  invar2d_amounts input;
  OK(invar2d_set_velocity(world, disc, (invar2d_vec2){1, 0}, 0));
  OK(invar2d_apply_impulse(world, disc, (invar2d_vec2){0, 4}, &(invar2d_vec2){1, 0}));
  OK(invar2d_step(world));
  OK(invar2d_read_account(world, "input", &input));
  NEAR(input.momentum.x, 2);
  NEAR(input.momentum.y, 4);
  NEAR(input.angular_momentum, 4);
  REFUSED(invar2d_read_account(world, "magic", &input), "magic");
}

static void a_cut_shares_mass_by_area(invar2d_world* world) {
  const invar2d_vec2 square[] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}};
  const invar2d_line line = {{1, 0}, {0, 1}};
  invar2d_body_def def = body_def();
  invar2d_body body = 0;
  invar2d_body fragments[2];
  invar2d_body_state states[2];
  invar2d_body_event events[4];
  size_t count = 0;
  def.vertices = square;
  def.vertex_count = 4;
  OK(invar2d_spawn(world, &def, &body));
  OK(invar2d_open_books(world));
  OK(invar2d_split(world, body, &line, &count));
  EXPECT(count == 2);
  OK(invar2d_read_fragments(world, fragments, 2, &count));
  OK(invar2d_read_vertices(world, fragments[0], NULL, 0, &count));
  EXPECT(count == 4);
  OK(invar2d_read_states(world, states, 2, &count));
  NEAR(fmin(states[0].mass, states[1].mass), 4);
  NEAR(fmax(states[0].mass, states[1].mass), 12);
  OK(invar2d_step(world));
  OK(invar2d_read_body_events(world, events, 4, &count));
  EXPECT(count == 1 && events[0].type == INVAR2D_EVENT_SPLIT && events[0].body == body);
}

static void a_ray_finds_the_near_side(invar2d_world* world) {
  const invar2d_body disc = add_disc(world, 5, 0);
  invar2d_hit hit;
  OK(invar2d_cast_ray(world, (invar2d_vec2){0, 0}, (invar2d_vec2){10, 0}, &hit));
  EXPECT(hit.body == disc);
  NEAR(hit.fraction, 0.4);
  NEAR(hit.normal.x, -1);
  OK(invar2d_cast_ray(world, (invar2d_vec2){0, 0}, (invar2d_vec2){0, 10}, &hit));
  EXPECT(hit.body == 0);
}

static void a_snapshot_repeats_the_future(invar2d_world* world) {
  static uint8_t bytes[1 << 16];
  size_t size = 0;
  add_disc(world, -2, 3);
  add_disc(world, 2, 0);
  const uint64_t past = hash_after(world, 10);
  EXPECT(invar2d_save(world, bytes, 1, &size) == INVAR2D_TOO_SMALL && size > 1);
  OK(invar2d_save(world, bytes, sizeof bytes, &size));
  const uint64_t future = hash_after(world, 50);
  EXPECT(future != past);
  EXPECT(invar2d_restore(world, bytes, size - 1) == INVAR2D_REFUSED);
  EXPECT(hash_after(world, 0) == future);
  OK(invar2d_restore(world, bytes, size));
  EXPECT(hash_after(world, 50) == future);
}

static void bad_calls_are_refused_with_their_cause(invar2d_world* world) {
  const invar2d_body gone = add_disc(world, 0, 0);
  invar2d_world_def settings = world_def();
  invar2d_body_def def = body_def();
  invar2d_world* other = world;
  OK(invar2d_remove(world, gone));
  const uint64_t before = hash_after(world, 0);
  EXPECT(invar2d_remove(world, gone) == INVAR2D_REFUSED);
  EXPECT(invar2d_remove(world, 0) == INVAR2D_REFUSED);
  EXPECT(invar2d_remove(world, INVAR2D_WALLS_ID) == INVAR2D_REFUSED);
  REFUSED(invar2d_step(NULL), "world is NULL");
  def.radius = NAN;
  REFUSED(invar2d_spawn(world, &def, NULL), "radius");
  def.vertex_count = 3;
  REFUSED(invar2d_spawn(world, &def, NULL), "vertices is NULL");
  EXPECT(hash_after(world, 0) == before);
  settings.boundary = 7;
  REFUSED(invar2d_create(&settings, &other), "boundary cannot be 7");
  EXPECT(other == NULL);
}

static void a_ray_names_the_walls_and_a_state_its_type(void) {
  invar2d_world* world = NULL;
  invar2d_world_def settings = world_def();
  invar2d_body_def def = body_def();
  invar2d_body_state state;
  invar2d_hit hit;
  size_t count = 0;
  settings.boundary = INVAR2D_BOUNDARY_WALLS;
  def.type = INVAR2D_BODY_KINEMATIC;
  OK(invar2d_create(&settings, &world));
  OK(invar2d_spawn(world, &def, NULL));
  OK(invar2d_read_states(world, &state, 1, &count));
  EXPECT(state.type == INVAR2D_BODY_KINEMATIC && state.mass == 0);
  OK(invar2d_cast_ray(world, (invar2d_vec2){5, 5}, (invar2d_vec2){-5, 5}, &hit));
  EXPECT(hit.body == INVAR2D_WALLS_ID);
  invar2d_destroy(world);
}

static void a_definition_of_unknown_size_is_refused(invar2d_world* world) {
  invar2d_body_def def = body_def();
  REFUSED(invar2d_init_body_def(&def, sizeof def + 8), "struct_size");
  REFUSED(invar2d_init_world_def(NULL, sizeof(invar2d_world_def)), "def is NULL");
  def.struct_size = 0;
  REFUSED(invar2d_spawn(world, &def, NULL), "invar2d_init");
}

// Programs that were built with the first release's header count on these.
static void structs_keep_their_layout(void) {
  EXPECT(offsetof(invar2d_world_def, friction) == 72);
  EXPECT(offsetof(invar2d_body_def, split_separation) == 120 + 2 * sizeof(void*));
  EXPECT(sizeof(invar2d_body_state) == 88 && sizeof(invar2d_hit) == 48);
  EXPECT(sizeof(invar2d_contact_event) == 80 && sizeof(invar2d_body_event) == 16);
  EXPECT(sizeof(invar2d_ledger) == 224);
}

int main(void) {
  void (*const tests[])(invar2d_world*) = {equal_discs_swap_velocities,
                                           impulses_are_booked_to_input,
                                           a_cut_shares_mass_by_area,
                                           a_ray_finds_the_near_side,
                                           a_snapshot_repeats_the_future,
                                           bad_calls_are_refused_with_their_cause,
                                           a_definition_of_unknown_size_is_refused};
  for (size_t k = 0; k < sizeof tests / sizeof *tests; ++k) {
    const invar2d_world_def def = world_def();
    invar2d_world* world = NULL;
    OK(invar2d_create(&def, &world));
    tests[k](world);
    invar2d_destroy(world);
  }
  a_ray_names_the_walls_and_a_state_its_type();
  structs_keep_their_layout();
  return 0;
}
