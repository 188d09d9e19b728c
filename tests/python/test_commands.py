import importlib.metadata
import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import invar2d
from invar2d import Error, Session
from invar2d.testing import assert_passes

ROOT = Path(__file__).resolve().parents[2]
TAMPERED = {
    "steps": 9,
    "bodies": [{"name": "ball", "shape": {"circle": 1}}],
    "script": [{"step": 2, "tamper": {"body": "ball", "velocity": [1, 0]}}],
}


def repeated(result):
    """Runs the command that the helper's failure ends with."""
    with pytest.raises(AssertionError) as failure:
        assert_passes(result)
    message = str(failure.value)
    assert "at step 2, body ball" in message
    line = [line for line in message.splitlines() if "invar2d" in line.split(" r")[0]][-1]
    return line, subprocess.run(line, shell=True, capture_output=True, text=True)


def test_run_gives_the_report_of_the_command(command):
    changes = {"material.restitution": np.float64(0.5), "game.lives": 5}
    report = invar2d.run("wave", seed=7, steps=300, set=changes, input="random")
    words = "run wave --seed 7 --steps 300 --input random --set material.restitution=0.5"
    printed = command(*words.split(), "--set", "game.lives=5")
    assert report | {"timing": 0} == printed | {"timing": 0}
    assert report["hash"] in str(report)
    assert_passes(report)
    assert invar2d.__version__ == importlib.metadata.version("invar2d")


def test_a_dict_and_a_path_are_one_scenario():
    shutil.copy(ROOT / "examples/level/hill.tmx", "холм.tmx")
    body = {"shape": {"circle": 4}, "position": np.array([40, 8])}
    scenario = {"world": {"gravity": [0, 500]}, "tilemap": {"tiled": Path("холм.tmx")}}
    report = invar2d.run(scenario | {"bodies": [body]}, record=Path("a b.rec"))
    path = Path(os.fsdecode(b"\xe9t\xe9.json"))
    scenario["tilemap"]["tiled"] = "холм.tmx"
    path.write_text(json.dumps(scenario | {"bodies": [body | {"position": [40, 8]}]}))
    assert invar2d.run(path)["hash"] == report["hash"]
    assert Path("a b.rec").exists()


@pytest.mark.parametrize(
    ("scenario", "flags", "cause"),
    [
        ("wavy", {}, 'did you mean "wave"'),
        ({"bodies": [{"shape": {"circle": -1}}]}, {}, r"bodies\[0\].shape.circle"),
        ({"world": {"dt": float("nan")}}, {}, "NaN"),
        ("wave", {"set": {"world.gravty": [0, 1]}}, "gravity"),
        ("wave", {"thread": 2}, "--threads"),
        ("wave", {"seed": -1}, "--seed"),
        ("wave", {"log": "no/such/folder.csv"}, "cannot be written"),
        (os.fsdecode(b"\xe9.json"), {}, "cannot be read"),
    ],
)
def test_bad_input_is_an_error_with_its_cause(scenario, flags, cause):
    with pytest.raises(Error, match=cause):
        invar2d.run(scenario, **flags)


@pytest.mark.parametrize("description", ["it's short", "long " * 50_000], ids=len)
def test_the_helper_gives_a_command_that_fails_alike(description):
    line, done = repeated(invar2d.run(TAMPERED | {"description": description}))
    assert len(line) < 1000
    assert invar2d.run("pool", steps=1) and not invar2d.run(TAMPERED)
    assert done.returncode == 1 and "at step 2, body ball" in done.stdout


def test_the_helper_takes_a_session():
    session = Session(TAMPERED, record="a b.rec")
    session.step(5)
    assert (session.failures()[0].step, session.failures()[0].bodies) == (2, ["ball"])
    _, done = repeated(session)
    assert done.returncode == 1 and "at step 2, body ball" in done.stdout
    assert_passes(Session("pool"))


def test_a_session_rolls_back_and_its_recording_replays(command):
    with Session("wave", seed=3, record="game.rec") as session:
        world = session.world
        assert "fire" in session.actions() and not hasattr(world, "spawn")
        session.set_action("fire", True)
        session.step(50)
        moment, before = session.save(), world.states()
        session.set_action("thrust", 1)
        session.step(40)
        session.restore(moment)
        assert (world.states() == before).all()
        session.step(100)
        assert session.game_values()["shots"] > 0
        with pytest.raises(Error, match="thrust"):
            session.set_action("thrus", 1)
        with pytest.raises(Error, match="did not save"):
            session.restore(Session("wave").save())
    report = command("replay", "game.rec")
    assert (report["passed"], report["steps"], report["hash"]) == (True, 150, session.hash())
    del session
    assert world.steps == 150


def logged(steps):
    world = invar2d.World()
    for k in range(4):
        world.spawn(position=(5 * k, 0.3 * k), velocity=(6 - 4 * k, 0), mass=1 + k)
    log = np.stack([(world.step(), world.states())[1] for _ in range(steps)])
    x, y = log["position"].transpose(2, 0, 1)
    vx, vy = log["velocity"].transpose(2, 0, 1)
    return {"mass": log["mass"][0], "x": x, "y": y, "vx": vx, "vy": vy}


def test_audit_takes_arrays_of_either_shape():
    trace = logged(120)
    report = invar2d.audit(trace, elastic=True, check=["mass", "momentum", "energy"])
    assert (report["passed"], report["rows"], os.listdir()) == (True, 480, [])
    flat = {name: np.broadcast_to(column, (120, 4)).ravel() for name, column in trace.items()}
    flat |= {"frame": np.arange(480) // 4, "id": ["a", 'b,"c', "я", "d"] * 120}
    assert_passes(invar2d.audit(flat, save="log.csv", columns={"step": "frame"}))
    assert invar2d.audit(Path("log.csv"), columns={"step": "frame"})["totals"] == report["totals"]


def test_audit_names_a_fault_and_keeps_its_trace():
    trace = logged(10) | {"id": ["cue", "ball", "red", "black"]}
    trace["vy"][2:, 1] += 1
    report = invar2d.audit(trace, tolerance={"residual.energy": 1, "residual.mass": 0})
    with pytest.raises(AssertionError, match="at step 2, body ball") as failure:
        assert_passes(report)
    line = str(failure.value).splitlines()[-1]
    done = subprocess.run(line, shell=True, capture_output=True, text=True)
    assert done.returncode == 1 and "at step 2, body ball" in done.stdout


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"x": np.zeros((10, 3))}, r"x \(10, 3\)"),
        ({"x": np.zeros((2, 10, 4))}, "one shape"),
        ({"step": np.arange(4)}, "flat"),
        ({"vx": np.arange(4)}, r"vx\[:, None\]"),
        ({name: np.zeros((10, 1)) for name in ("x", "y", "vx", "vy")}, "mass .* is flat"),
        ({"id": ["a", "b", "a", "c"]}, "twice"),
        ({"step": np.arange(10)[:, None] % 5}, "does not rise"),
        ({"angular_velocity": 1}, "no column"),
        ({"mass": 0}, "nothing to check"),
        ({name: [[0, 1, 2, 3]] for name in ("x", "y", "vx", "vy")}, "only one step"),
        ({"x": np.ma.masked_equal(np.eye(10, 4), 1)}, "masked"),
        ({"spin": 0}, "inertia"),
    ],
)
def test_audit_refuses_arrays_that_do_not_fit(change, cause):
    with pytest.raises(Error, match=cause):
        invar2d.audit(logged(10) | change)


def test_the_manual_runs():
    blocks = (ROOT / "docs/python.md").read_text().split("```python\n")[1:]
    assert len(blocks) >= 4
    names = {}
    for block in blocks:
        exec(block.split("```")[0], names)
