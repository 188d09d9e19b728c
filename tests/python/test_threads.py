import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import invar2d

FOR_EVER = 10**9


def gas(**options):
    world = invar2d.World(boundary="wrap", size=(40, 40), **options)
    for k in range(100):
        world.spawn(position=(4 * (k % 10), 4 * (k // 10)), velocity=(k % 7 - 3, k % 5 - 2))
    return world


def press_ctrl_c_from_another_thread(first=lambda: None):
    """That thread gets to run only if the work lets go of the interpreter."""

    def press():
        try:
            first()
        finally:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    threading.Timer(0.2, press).start()


@pytest.fixture(autouse=True)
def ctrl_c_is_heeded():
    """A shell has its background jobs ignore it."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


def test_ctrl_c_leaves_a_world_between_two_steps_and_no_thread_gets_in():
    world = gas()
    refusals = []

    def intrude():
        for use in (world.states, world.spawn, world.step):
            with pytest.raises(invar2d.Error, match="one thread at a time") as refusal:
                use()
            refusals.append(refusal)

    with pytest.raises(KeyboardInterrupt):
        press_ctrl_c_from_another_thread(intrude)
        world.step(FOR_EVER)
    twin = gas(threads=2)
    twin.step(world.steps)
    assert (len(refusals), world.hash()) == (3, twin.hash())


def test_ctrl_c_stops_a_session():
    session = invar2d.Session("pool")
    with pytest.raises(KeyboardInterrupt):
        press_ctrl_c_from_another_thread()
        session.step(FOR_EVER)
    assert session.world.steps > 0 and session.finish() is not None


def test_ctrl_c_stops_a_run_and_leaves_no_file(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        press_ctrl_c_from_another_thread()
        invar2d.run("pool", steps=FOR_EVER, log="log.csv")
    assert list(tmp_path.iterdir()) == []


def test_runs_on_several_threads_give_their_own_hashes():
    def hash_of(seed):
        return invar2d.run("wave", seed=seed, steps=400, input="random")["hash"]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(hash_of, range(12))) == [hash_of(seed) for seed in range(12)]
