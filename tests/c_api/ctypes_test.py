"""A world made through ctypes ends with the hash that the command line gives for its scenario.

Usage: ctypes_test.py LIBRARY PROGRAM
"""

import json
import subprocess
import sys
import tempfile
from ctypes import (
    CDLL,
    POINTER,
    Structure,
    byref,
    c_char_p,
    c_double,
    c_int32,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
    sizeof,
)


def doubles(names):
    return [(name, c_double) for name in names.split()]


class Vec2(Structure):
    _fields_ = doubles("x y")


class WorldDef(Structure):
    _fields_ = [
        ("struct_size", c_uint32),
        ("boundary", c_int32),
        ("seed", c_uint64),
        ("dt", c_double),
        ("size", Vec2),
        ("gravity", Vec2),
        *doubles("density restitution friction"),
    ]


class BodyDef(Structure):
    _fields_ = [
        ("struct_size", c_uint32),
        ("type", c_int32),
        ("sensor", c_int32),
        ("split_mode", c_int32),
        ("vertices", POINTER(Vec2)),
        ("vertex_count", c_size_t),
        ("radius", c_double),
        ("position", Vec2),
        ("angle", c_double),
        ("velocity", Vec2),
        *doubles("spin mass density restitution friction damping spin_damping"),
        ("split_separation", c_double),
    ]


WALLS = 1
SCENARIO = {
    "seed": 5,
    "steps": 300,
    "world": {"boundary": "walls", "size": [8, 6], "gravity": [0, -10]},
    "material": {"restitution": 0.7, "friction": 0.3},
    # The command line spawns in the order of names.
    "bodies": [
        {"name": "a", "shape": {"circle": 0.5}, "position": [1, 3], "velocity": [4, 0], "spin": 1},
        {
            "name": "b",
            "shape": {"polygon": [[0, 0], [2, 0], [1, 0.5], [1, 2]]},
            "position": [5, 3],
            "velocity": [-3, 1],
            "spin": -2,
        },
    ],
}


def hash_through_ctypes(path):
    library = CDLL(path)
    library.invar2d_last_error.restype = c_char_p

    def check(status):
        if status != 0:
            raise RuntimeError(library.invar2d_last_error().decode())

    settings = WorldDef()
    check(library.invar2d_init_world_def(byref(settings), c_size_t(sizeof(settings))))
    settings.seed = SCENARIO["seed"]
    settings.boundary = WALLS
    settings.size = Vec2(*SCENARIO["world"]["size"])
    settings.gravity = Vec2(*SCENARIO["world"]["gravity"])
    settings.restitution = SCENARIO["material"]["restitution"]
    settings.friction = SCENARIO["material"]["friction"]
    world = c_void_p()
    check(library.invar2d_create(byref(settings), byref(world)))

    for listed in SCENARIO["bodies"]:
        body = BodyDef()
        check(library.invar2d_init_body_def(byref(body), c_size_t(sizeof(body))))
        points = [Vec2(*point) for point in listed["shape"].get("polygon", [])]
        body.vertices, body.vertex_count = (Vec2 * len(points))(*points), len(points)
        body.radius = listed["shape"].get("circle", 0)
        body.position, body.velocity = Vec2(*listed["position"]), Vec2(*listed["velocity"])
        body.spin = listed["spin"]
        check(library.invar2d_spawn(world, byref(body), None))

    check(library.invar2d_open_books(world))
    for _ in range(SCENARIO["steps"]):
        check(library.invar2d_step(world))
    result = c_uint64()
    check(library.invar2d_hash(world, byref(result)))
    library.invar2d_destroy(world)
    return f"{result.value:016x}"


def hash_through_command_line(program):
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(SCENARIO, file)
        file.flush()
        report = json.loads(subprocess.check_output([program, "run", file.name, "--json"]))
    if report["counters"]["impacts"] == 0:
        sys.exit("the scenario is too easy: nothing met")
    return report["hash"]


if __name__ == "__main__":
    ours, theirs = hash_through_ctypes(sys.argv[1]), hash_through_command_line(sys.argv[2])
    if ours != theirs:
        sys.exit(f"ctypes gives {ours}, but the command line gives {theirs}")
