"""Gates a game of pool that runs on pymunk. Run it with pytest."""

import numpy as np
import pymunk
from numpy.typing import NDArray

import invar2d
from invar2d.testing import assert_passes

DT = 1 / 120
WIDTH, HEIGHT, RADIUS = 800, 400, 10


def rack_up() -> tuple[pymunk.Space, list[pymunk.Body]]:
    space = pymunk.Space()
    corners = [(0, 0), (WIDTH, 0), (WIDTH, HEIGHT), (0, HEIGHT)]
    for k in range(4):
        cushion = pymunk.Segment(space.static_body, corners[k - 1], corners[k], 0)
        cushion.elasticity = 0.9
        space.add(cushion)
    places = [
        (550 + 18 * row, 200 + 21 * (k - row / 2)) for row in range(4) for k in range(row + 1)
    ]
    balls = []
    for place in [(200, 203), *places]:
        ball = pymunk.Body(1, pymunk.moment_for_circle(1, 0, RADIUS))
        ball.position = place
        disc = pymunk.Circle(ball, RADIUS)
        disc.elasticity = 0.95
        space.add(ball, disc)
        balls.append(ball)
    balls[0].velocity = (600, 0)
    return space, balls


def play(space: pymunk.Space, balls: list[pymunk.Body], steps: int) -> NDArray[np.float64]:
    """For each step and ball: x, y, vx, vy and spin."""
    log = np.empty((steps, len(balls), 5))
    for states in log:
        states[:] = [(*ball.position, *ball.velocity, ball.angular_velocity) for ball in balls]
        space.step(DT)
    return log


def gate(log: NDArray[np.float64], balls: list[pymunk.Body]) -> invar2d.Report:
    x, y, vx, vy, spin = log.transpose(2, 0, 1)
    trace = {"x": x, "y": y, "vx": vx, "vy": vy, "spin": spin, "radius": np.array(RADIUS)}
    trace["mass"] = np.array([ball.mass for ball in balls])
    trace["inertia"] = np.array([ball.moment for ball in balls])
    return invar2d.audit(trace, laws="all", dt=DT, size=(WIDTH, HEIGHT))


def test_the_break_obeys_the_laws() -> None:
    space, balls = rack_up()
    assert_passes(gate(play(space, balls, 1200), balls))


def test_a_nudge_off_the_books_is_found() -> None:
    space, balls = rack_up()
    before = play(space, balls, 30)
    balls[0].velocity *= 1.01
    report = gate(np.concatenate([before, play(space, balls, 300)]), balls)
    failure = next(check for check in report["checks"] if not check["passed"])
    assert (failure["metric"], failure["step"], failure["bodies"]) == (
        "residual.momentum",
        30,
        ["0"],
    )
