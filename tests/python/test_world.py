import copy
import math
import pickle

import numpy as np
import pytest
from pytest import approx

import invar2d
from invar2d import Error, Material, Motor, Part, Pose, Shape, World
from invar2d.testing import assert_passes


def test_a_world_has_the_hash_of_its_scenario():
    world = World(gravity=(0, -10), boundary="walls", size=(8, 6), restitution=0.5, friction=0.3)
    world.spawn(shape=Shape.circle(0.5), position=(2, 3), velocity=(5, 1), spin=2)
    crate = world.spawn(shape=Shape.box(1, 2), position=np.array([5, 4]), angle=0.3)
    world.add_joint("rope", crate, anchor_b=(5, 6))
    world.open_books()
    world.step(200)
    report = invar2d.run(
        {
            "steps": 200,
            "world": {"gravity": [0, -10], "boundary": "walls", "size": [8, 6]},
            "material": {"restitution": 0.5, "friction": 0.3},
            "bodies": [
                {"shape": {"circle": 0.5}, "position": [2, 3], "velocity": [5, 1], "spin": 2},
                {"name": "crate", "shape": {"box": [1, 2]}, "position": [5, 4], "angle": 0.3},
            ],
            "joints": [{"type": "rope", "a": "crate", "anchor_b": [5, 6]}],
        }
    )
    assert world.hash() == report["hash"]
    assert world.ledger().end.energy == report["totals"]["end"]["energy"]


def test_equal_discs_swap_velocities_in_one_impact():
    world = World(body_books=True, timed=True)
    left = world.spawn(position=(-2, 0), velocity=(3, 0), mass=2)
    right = world.spawn(position=(2, 0), mass=2)
    while not (impacts := [e for e in world.events().contacts if e.type == "impact"]):
        world.step()
    assert [(hit.a, hit.b, hit.impulse) for hit in impacts] == [(left, right, approx(6))]
    assert world.state(right).velocity == approx((3, 0))
    assert world.body_books(right).received.momentum == approx((6, 0))
    assert world.counters().impacts == 1
    assert world.stage_seconds().integrate > 0


def test_forces_and_impulses_are_booked_to_their_accounts():
    world = World()
    body = world.spawn(mass=2)
    world.set_force(body, (4, 0))
    world.apply_force(body, (0, 120))
    world.apply_torque(body, 60)
    world.apply_angular_impulse(body, 2)
    world.step(60)
    assert (*world.state(body).velocity, world.state(body).spin) == approx((2, 1, 3))
    world.apply_impulse(body, (-4, 0), account="friction")
    world.damp(body, 0.5)
    world.finish_step()
    accounts = world.ledger().accounts
    assert accounts["friction"].momentum == approx((-4, 0))
    assert accounts["drag"].momentum == approx((0, -1))


def test_joints_carry_drive_and_break():
    world = World(gravity=(0, -10), laws="all")
    wheel = world.spawn(mass=2)
    hinge = world.add_joint("hinge", wheel, motor=Motor(1, 1000), limits=(-0.5, 3), user_data=7)
    world.step(30)
    assert world.joint_state(hinge).force == approx((0, 20), abs=1e-9)
    world.change_joint(hinge, speed=-2)
    world.step(90)
    assert world.joint_state(hinge).angle == approx(-0.5, abs=1e-3)
    assert (world.joints(), world.user_data(hinge)) == ([hinge], 7)
    world.remove(hinge)
    weak = world.add_joint("weld", wheel, break_force=19)
    world.step()
    assert [broken.joint for broken in world.events().joint_breaks] == [weak]
    assert_passes(world)


def test_tiles_bear_a_crate_and_a_character():
    slope = invar2d.TileKind(Shape.polygon([(0, 0), (2, 0), (2, 1)]))
    cells = np.array([[1, 1, 1, 1], [0, 0, 0, 1]])
    kinds = [[0, 0, 0, 0], [0, 0, 0, 1]]
    tiles = invar2d.TileMap(cells, (2, 1), first=(0, -1), kinds=[slope], cell_kinds=kinds)
    world = World(gravity=(0, -10), restitution=0, tiles=tiles, sleep=True, laws="all")
    del tiles
    crate = world.spawn(shape=Shape.box(1, 1), position=(1, 0.5))
    world.step(10)
    (touch,) = world.touches()
    assert (touch.a, touch.b, touch.force) == (crate, invar2d.TILES, approx((0, -10), abs=1e-6))
    assert world.cast_ray((7, 5), (7, -5)).point == approx((7, 0.5))

    hero = world.spawn(type="kinematic", shape=Shape.box(1, 1), position=(3, 0.5))
    move = world.move_and_slide(hero, (0.25, -0.1), invar2d.SlideOptions())
    world.step()
    assert world.settle(hero, move, invar2d.SlideOptions()).ground.body == invar2d.TILES
    assert world.state(hero).position[0] == approx(3.25)
    world.step(60)
    assert world.state(crate).asleep
    assert_passes(world)


def test_groups_choose_a_material_or_pass_through():
    world = World(pairs=[invar2d.PairMaterial(("a", "b"), restitution=0)])
    left = world.spawn(position=(-2, 0), velocity=(4, 0), group="a")
    right = world.spawn(position=(2, 0), group="b")
    world.step(60)
    assert world.state(right).velocity == approx((2, 0))
    world.change(left, ignore=["b"], material=Material(density=2))
    world.set_velocity(left, (8, 0))
    world.step(60)
    assert (world.state(left).velocity, world.state(left).mass) == ((8, 0), approx(2 * math.pi))


def test_a_compound_falls_into_its_parts():
    shape = Shape.compound([Part(Shape.box(2, 2), (0, 0)), Part(Shape.capsule(2, 0.5), (4, 0))])
    assert [part.shape.kind for part in shape.parts] == ["polygon", "capsule"]
    assert shape.contains(Pose(), (-1, 0)) and not shape.contains(Pose(), (0, 5))
    world = World()
    parts = world.split(world.spawn(name="tool", shape=shape), invar2d.Line((-1, 0), (0, 1)))
    assert world.states(parts)["mass"] == approx([4, 2 + math.pi / 4])
    assert world.pending_events().bodies[-1].fragments == parts


def test_queries_heed_their_filter_and_see_across_a_seam():
    world = World(boundary="wrap", size=(100, 100))
    first, second = world.spawn(position=(5, 0)), world.spawn(position=(9, 0))
    sensor = world.spawn(position=(50, 50), sensor=True)
    hit = world.cast_shape(Shape.circle(1), Pose(), (10, 0), accepts=lambda body: body - first)
    assert (hit.body, hit.fraction) == (second, approx(0.7))
    assert world.overlap_point((5, 99.5)) == [first]
    assert world.overlap_box((40, 40), (60, 60), sensors=True) == [sensor]
    assert world.overlap_shape(Shape.box(9, 9), Pose((50, 50))) == []
    assert world.offset_between((1, 1), (99, 1)) == (-2, 0)
    assert world.interpolated(Pose((98, 5)), Pose((4, 5)), 0.5).position == approx((1, 5))
    with pytest.raises(ZeroDivisionError):
        world.overlap_point((5, 0), accepts=lambda body: 1 / 0)
    with pytest.raises(Error, match="middle of a query"):
        world.overlap_point((5, 0), accepts=world.remove)
    world.remove(first)


def test_a_description_and_a_snapshot_make_the_same_world_again():
    world = World(seed=3, attraction=invar2d.Attraction(2, 0.1))
    for k in range(5):
        rock = Shape.rock(1, 7, 0.3, invar2d.Random(k))
        world.spawn(shape=rock, position=(4 * k, k * k), spin=k, material=Material(friction=0.5))
    twin = World(**world.definition())
    for body in world.bodies():
        twin.spawn(**world.describe(body))
    assert [twin.describe(b) for b in twin.bodies()] == [world.describe(b) for b in world.bodies()]
    stored = world.save().encode()
    world.step(300)
    twin.restore(invar2d.Snapshot.decode(stored))
    assert twin.save().differences(world.save())
    twin.step(300)
    assert twin.hash() == world.hash()
    with pytest.raises(Error):
        invar2d.Snapshot.decode(stored[:-9])


def test_tampering_breaks_a_law_and_the_books():
    world = World(laws="all", body_books=True)
    ball = world.spawn(name="ball", velocity=(1, 0))
    world.open_books()
    world.tamper(ball, velocity=(1, 0))
    world.step()
    assert world.audit().residual.momentum > 0.1
    assert world.ledger().laws["energy"] > invar2d.law_limits()["energy"]
    with pytest.raises(AssertionError, match="at step 0, body ball"):
        assert_passes(world)
    with pytest.raises(AssertionError, match="nothing was audited"):
        assert_passes(World(laws="auto"))
    with pytest.raises(Error, match="laws"):
        assert_passes(World())
    assert world.law_finding("energy").bodies == [ball]
    assert "ball" in world.law_finding("energy").cause


def test_states_go_out_and_in_as_arrays():
    world = World()
    bodies = [world.spawn(position=(10 * k, 0), velocity=(k, 0), mass=k + 1) for k in range(6)]
    world.open_books()
    world.step(60)
    states = world.states()
    assert states["body"].tolist() == bodies
    assert states["position"][:, 0] == approx(11 * np.arange(6))
    assert (states["mass"] * states["velocity"][:, 0]).sum() == world.ledger().end.momentum[0]
    assert world.state(states["body"][2]).mass == 3
    assert world.states(states["body"][:2])["body"].tolist() == bodies[:2]

    states["velocity"] = (0, 1)
    states["angle"] = 2
    world.set_states(states[::2])
    world.step()
    assert world.states()["velocity"][:, 1].tolist() == [1, 0, 1, 0, 1, 0]
    assert world.states()["angle"].tolist() == [2, 0, 2, 0, 2, 0]
    assert world.ledger().accounts["input"].momentum[1] == 1 + 3 + 5
    assert len(World().states()) == 0


@pytest.mark.parametrize(
    ("field", "value"), [("spin", math.nan), ("body", 99), ("body", invar2d.WALLS)]
)
def test_a_bad_state_changes_nothing(field, value):
    world = World()
    for k in range(3):
        world.spawn(position=(10 * k, 0))
    before = world.hash()
    states = world.states()
    states["angle"] = 1
    states[field][2] = value
    with pytest.raises(Error):
        world.set_states(states)
    with pytest.raises(TypeError):
        world.set_states(np.zeros((3, 10)))
    assert world.hash() == before


def test_every_use_of_a_wrong_handle_is_an_error():
    world = World(body_books=True)
    gone, kept = world.spawn(), world.spawn(position=(5, 0))
    lost = world.add_joint("weld", gone)
    joint = world.add_joint("hinge", kept)
    world.remove(gone)
    world.spawn()
    uses = [world.state, world.shape, world.describe, world.split, world.change, world.body_books]
    uses += [lambda body: world.states([body]), lambda body: world.add_joint("weld", body)]
    uses += [lambda body: world.apply_impulse(body, (1, 0)), lambda body: world.move(body, Pose())]
    for use in uses:
        for handle in (gone, joint, 0, 2**64 - 1):
            with pytest.raises(Error):
                use(handle)
    for use in (world.joint_state, world.change_joint):
        for handle in (lost, kept, 0, 2**64 - 1):
            with pytest.raises(Error):
                use(handle)
    assert [world.exists(each) for each in (gone, lost, kept, joint)] == [False, False, True, True]


def test_bad_values_give_the_messages_of_the_library():
    with pytest.raises(Error, match="radius"):
        Shape.circle(-1)
    with pytest.raises(Error, match="dt"):
        World(dt=0)
    for cells in ([1, 0], [["#", "."]]):
        with pytest.raises(Error, match="rows and columns of numbers"):
            invar2d.TileMap(cells)


def test_a_wrong_keyword_is_named():
    world = World(tiles=None, sleep=np.True_)
    with pytest.raises(TypeError, match="'wobbly' for type: .*kinematic"):
        world.spawn(type="wobbly")
    with pytest.raises(TypeError, match="None for shape"):
        world.spawn(shape=None)
    with pytest.raises(TypeError, match='"postion"; did you mean "position"'):
        world.spawn(postion=(1, 2))
    assert world.bodies() == []
    for count in (1 / 60, np.float32(1 / 60), -1):
        with pytest.raises(TypeError, match="whole number of steps"):
            world.step(count)
    world.step(np.int32(2))
    assert world.steps == 2


def test_values_can_be_keys_and_be_copied():
    box = Shape.polygon(np.array([[0, 0], [1, 0], [0, 1]]))
    assert {box: 1}[copy.deepcopy(box)] == 1
    material = Material(friction=0.5)
    assert pickle.loads(pickle.dumps(material)) == material
    snapshot = World(seed=5).save()
    assert pickle.loads(pickle.dumps(snapshot)).encode() == snapshot.encode()


def test_the_clock_and_the_streams():
    clock = invar2d.StepClock(step_denominator=50)
    assert sum(clock.advance_seconds(1 / 144).steps for _ in range(1440)) == 500
    stream = invar2d.Random(1, "rocks")
    first = stream.bits()
    stream.draws = 0
    assert first == stream.bits() != invar2d.Random(1, "ships").bits()
    assert invar2d.rotated((1, 0), math.pi / 2) == approx((0, 1))
    assert repr(Pose((1, 2))) == "Pose(position=(1.0, 2.0), angle=0.0)"
