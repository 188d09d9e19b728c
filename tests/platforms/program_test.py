"""Another build of the program does what the usual one does.

Usage: program_test.py USUAL_PROGRAM [wine] OTHER_PROGRAM
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
USUAL = [str(Path(sys.argv[1]).resolve())]
OTHER = sys.argv[2:]
IS_WINDOWS = OTHER[0] == "wine"
FAILING = {
    "steps": 3,
    "bodies": [{"name": "ball", "shape": {"circle": 1}}],
    "script": [{"step": 2, "tamper": {"body": "ball", "velocity": [1, 0]}}],
}


def timeless(value):
    if isinstance(value, dict):
        kept = value.keys() - {"timing", "seconds", "reproduce"}
        return {key: timeless(value[key]) for key in kept}
    return [timeless(item) for item in value] if isinstance(value, list) else value


class Program(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())) / "мой мир 世界"
        self.folder.mkdir()

    def call(self, *words, program=OTHER, code=0, given=b""):
        done = subprocess.run([*program, *words], cwd=self.folder, input=given, capture_output=True)
        self.assertEqual(done.returncode, code, (words, done.stdout[-2000:], done.stderr))
        return done.stdout

    def report(self, *words, **options):
        return json.loads(self.call(*words, "--json", **options))

    def test_every_scenario_gives_the_same_report(self):
        shutil.copytree(ROOT / "scenarios", self.folder, dirs_exist_ok=True)

        def compare(path):
            words = ["run", str(path.relative_to(self.folder))]
            self.assertEqual(
                timeless(self.report(*words)), timeless(self.report(*words, program=USUAL)), path
            )

        paths = sorted(self.folder.rglob("*.json"))
        self.assertGreater(len(paths), 30)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(compare, paths))

    def test_the_recordings_replay(self):
        shutil.copytree(ROOT / "tests/recordings", self.folder / "запись 1")
        self.assertIn(b"wave.rec", self.call("check", "запись 1"))
        if IS_WINDOWS:
            self.assertEqual(len(self.report("check", "запись 1\\DODGER*.re?")["results"]), 2)

    def test_files_are_written_replaced_and_read_under_any_name(self):
        outputs = {"--trace": "след 1.csv", "--log": "журнал.csv", "--html": "頁 😀.html"}
        flags = [word for pair in outputs.items() for word in pair]
        words = ["run", "wave", "--steps", "90", "--input", "random", *flags]
        self.call(*words, program=USUAL)
        usual = (self.folder / "след 1.csv").read_bytes()
        self.call(*words, "--record", "ход.rec")
        self.assertEqual((self.folder / "след 1.csv").read_bytes(), usual)
        self.assertEqual(set(os.listdir(self.folder)), {*outputs.values(), "ход.rec"})
        self.call("audit", "след 1.csv")
        self.call("replay", "ход.rec", program=USUAL)
        self.call("replay", "ход.rec", "--record", "./ход.rec", code=2)
        self.assertIn("нет.json", self.report("run", "нет.json", code=2)["error"])

    def test_levels_load_from_beside_their_scenario(self):
        shutil.copytree(ROOT / "examples/level", self.folder / "уровни")
        for level in ["hill.tmx", "hill.tmj", "cave.ldtk"]:
            self.call("new", f"{level}.json", "--from", f"уровни/{level}")
            self.assertEqual(
                self.report("run", f"{level}.json")["hash"],
                self.report("run", f"{level}.json", program=USUAL)["hash"],
            )

    def test_pipes_carry_bytes_as_they_are(self):
        recording = self.call("run", "wave", "--steps", "200", "--record", "-")
        self.call("replay", "-", given=recording)
        self.call("audit", "-", given=self.call("run", "pool", "--steps", "20", "--trace", "-"))
        self.call("run", "-", given=json.dumps(FAILING).encode(), code=1)
        self.call("run", "pool", "--steps", "2", "--log", "NUL" if IS_WINDOWS else "/dev/null")
        self.assertEqual(os.listdir(self.folder), [])

    def test_a_sweep_goes_on_from_a_cut_file_and_keeps_a_second_writer_out(self):
        words = ["sweep", "pool", "--steps", "20", "--out", "все.jsonl", "--seeds"]
        whole = self.report(*words, "1..6")
        path = self.folder / "все.jsonl"
        path.write_bytes(path.read_bytes()[:-20])
        self.assertEqual(self.report(*words, "1..6")["hash"], whole["hash"])

        path.unlink()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([*OTHER, *words, "1..1000000"], cwd=self.folder, **quiet) as first:
            try:
                while first.poll() is None and not (path.exists() and path.stat().st_size):
                    time.sleep(0.05)
                self.assertIn("another sweep", self.report(*words, "1..1000000", code=2)["error"])
                first.send_signal(signal.SIGINT)
                self.assertEqual(first.wait(60), 130 if IS_WINDOWS else -signal.SIGINT)
            finally:
                first.kill()

    def test_a_printed_command_repeats_the_run_in_the_shell(self):
        name = "50% (a & b) ^it's.json"
        (self.folder / name).write_text(json.dumps(FAILING))
        text = 'say "a|b" > %PATH% \\" $HOME\\'
        words = ["run", name, "--set", f"name={json.dumps(text)}", "--set", "world.gravity=[0, 2]"]
        first = self.report(*words, code=1)
        self.assertEqual(first["scenario"], text)
        failure = next(check for check in first["checks"] if not check["passed"])
        command = failure["reproduce"] + " --json > again.json"
        shell = ["wine", "cmd"] if IS_WINDOWS else ["sh"]
        self.call(program=shell, given=f"{command}\nexit 0\n".encode())
        again = json.loads((self.folder / "again.json").read_text())
        self.assertEqual(timeless(again), timeless(first))


# A shell has its background jobs ignore Ctrl-C, and the program would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
unittest.main(argv=sys.argv[:1])
