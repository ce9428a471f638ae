"""Whatever befalls a run while it saves, the old output is whole, and the next run works."""
import fcntl
import os
import shutil
import signal
import subprocess
import time

from harness import PFL, ProgramTest, size_limit

SCRIPT = """
param stalls = false;
let thing = scene.add(Prop, sphere(rand(1, 2), 8), name = "ball");
thing.material.color = color(rand(), 0, 0);
thing.set_property("size", rand());
if stalls and moment().frame == 0 { while true {} }
"""
OUTPUTS = [["-o", f"out/a.{kind}"] for kind in ("glb", "gltf", "obj", "svg", "csv")] + [
    ["-o", "out/a.png", "--size", "32x32"], ["--report", "out/a.json"]]
FRAMES = 200


class SavingTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.out = self.folder / "out"
        self.command = ["run", self.write("a.pfl", SCRIPT), "--engine", "interp"]

    def start(self, *args):
        process = subprocess.Popen([PFL, *map(str, args)], stdout=subprocess.PIPE, start_new_session=True,
                                   **self.launch)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def files(self, folder="out"):
        return {name: data for name, data in super().files(folder).items() if not name.endswith(".tmp")}

    def litter(self):
        return sorted(self.folder.parent.rglob("*.tmp"))

    def frames_in(self, folder, seed):
        return [*self.command, "--frames", FRAMES, "--seed", seed, "-o", f"{folder}/a.gltf"]

    def lock_of_folder(self):
        descriptor = os.open(self.out, os.O_RDONLY)
        self.addCleanup(os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        return descriptor


class Kills(SavingTest):
    def stalled(self, *args):
        """A run that is writing its last frame, which is made first, and never ends the other."""
        process = self.start(*self.command, "--frames", 2, "--seed", 1, "--set", "stalls=true",
                             "--max-seconds", 30, *args)
        while not self.litter():
            self.assertIsNone(process.poll())
            time.sleep(0.005)
        return process

    def test_the_old_output_is_whole_and_the_next_run_clears_up(self):
        for output in OUTPUTS:
            with self.subTest(output[1]):
                self.pfl(*self.command, "--frames", 2, *output)
                old = self.files()
                process = self.stalled(*output)
                process.kill()
                process.wait()
                self.assertEqual(self.files(), old)
                self.assertTrue(self.litter())
                self.pfl(*self.command, "--frames", 2, *output)
                self.assertEqual((self.files(), self.litter()), (old, []))

    def test_the_files_of_a_run_that_lives_are_left_alone(self):
        self.stalled("-o", "out/a.glb")
        waiting = self.litter()
        self.pfl(*self.command, "-o", "out/b.glb")
        self.pfl("batch", *self.command[1:], "-o", "out")
        self.assertEqual((len(waiting), self.litter()), (1, waiting))

    def test_those_of_another_machine_are_left_for_a_week(self):
        for name, days in (("out/.pfl-0-1-1.tmp", 6), ("out/.pfl-0-1-2.tmp", 8), ("out/mine.tmp", 8)):
            os.utime(self.folder / self.write(name, ""), (0, time.time() - days * 86400))
        self.pfl(*self.command, "-o", "out/a.glb")
        self.assertEqual([path.name for path in self.litter()], [".pfl-0-1-1.tmp", "mine.tmp"])

    def test_a_kill_between_two_renames_mixes_no_scene_with_other_side_files(self):
        self.pfl(*self.frames_in("out", 0))
        self.pfl(*self.frames_in("new", 1))
        first = min(self.out.glob("*.bin"))
        old = first.stat().st_ino
        process = self.start(*self.frames_in("out", 1))
        while first.stat().st_ino == old and process.poll() is None:
            time.sleep(0.0001)
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)
        self.lock_of_folder()
        self.assertTrue(self.files() == self.files("new"))


class TwoAtOnce(SavingTest):
    def test_the_output_is_all_of_one_of_them(self):
        self.pfl(*self.frames_in("out", 0))
        for seed in (1, 2):
            self.pfl(*self.frames_in(seed, seed))
        lock = self.lock_of_folder()
        runs = [self.start(*self.frames_in("out", seed)) for seed in (1, 2)]
        while len(os.listdir(self.out)) < 3 * 2 * FRAMES and all(run.poll() is None for run in runs):
            time.sleep(0.01)
        fcntl.flock(lock, fcntl.LOCK_UN)
        self.assertEqual([run.wait() for run in runs], [0, 0])
        self.assertTrue(self.files() in (self.files("1"), self.files("2")))
        self.assertEqual(self.litter(), [])

    def test_of_one_batch(self):
        self.check_long_job("batch", "--seeds", "1..=60", "--format", "gltf")

    def test_of_one_world(self):
        self.check_long_job("tiles", "--range", "0,0,5,5", "--levels", 2)

    def check_long_job(self, command, *options):
        """Into an empty folder, and then over what another script has made."""
        job = [command, *self.command[1:], *options, "-o"]
        for name in ("ball", "globe"):
            self.write("a.pfl", SCRIPT.replace("ball", name))
            self.pfl(*job, name)
            runs = [self.start(*job, "out") for _ in range(2)]
            self.assertEqual([run.wait() for run in runs], [0, 0])
            self.assertTrue(self.files() == self.files(name))
            self.assertEqual(self.litter(), [])


class FullDisk(SavingTest):
    def check(self, *command, room):
        old = self.files()
        self.assertRegex(self.pfl(*command, status=1, preexec_fn=size_limit(room)).stderr, "cannot write .*out/")
        self.assertEqual((self.files(), self.litter()), (old, []))
        self.pfl(*command)
        self.assertNotEqual(self.files(), old)

    def test_of_a_run(self):
        for output in OUTPUTS:
            with self.subTest(output[1]):
                self.write("a.pfl", SCRIPT.replace("ball", "old"))
                self.pfl(*self.command, *output)
                self.write("a.pfl", SCRIPT)
                self.check(*self.command, *output, "--seed", 1, room=10)

    def test_with_room_for_the_side_file_alone(self):
        self.pfl(*self.command, "-o", "out/a.obj")
        self.check(*self.command, "-o", "out/a.obj", "--seed", 1, room=len(self.read("out/a.obj")) // 2)

    def test_of_the_other_commands(self):
        self.write("lib.pfl", "pub filter lift(target: Object) { target.translate(vec3(1)); }")
        self.write("out/ugly.pfl", "print( 1+1 );\nprint( 2+2 );")
        self.pfl(*self.command, "-o", "in.glb")
        for command in (["build", "lib.pfl", "-o", "out/lib.pflm"], ["graph", "lib.pfl", "-o", "out/lib.dot"],
                        ["fmt", "out/ugly.pfl"], ["inspect", "in.glb", "--write-map", "out/map.csv"]):
            with self.subTest(command[0]):
                self.check(*command, room=10)


class Cache(SavingTest):
    starts_with_empty_cache = True

    def test_on_a_full_disk(self):
        self.write("a.pfl", "print(6 * 7);")
        self.assertEqual(self.pfl("run", "a.pfl", preexec_fn=size_limit(100)).stdout, "42\n")
        self.assertEqual(list(self.cache.iterdir()), [])

    def test_that_is_read_only_is_still_read(self):
        self.write("a.pfl", "print(6 * 7);")
        self.write("b.pfl", "for i in 0..3 { print(i); }")
        self.cache.mkdir(mode=0o700)
        program, user = PFL, {}
        if os.geteuid() == 0:
            # Root may write anywhere, and another user may be unable to reach the build.
            program, user = shutil.copy(PFL, self.folder), {"user": 65534, "group": 65534}
            for path in (self.folder.parent, self.cache, self.folder, *self.folder.iterdir()):
                os.chown(path, 65534, 65534)

        def run(*args):
            return subprocess.run([program, "run", *args], capture_output=True, check=True, **self.launch, **user)

        run("a.pfl")
        filled = self.files(self.cache)
        self.assertTrue(filled)
        self.cache.chmod(0o500)
        self.addCleanup(self.cache.chmod, 0o700)
        self.assertIn(" 0 functions of the script and 0 imported compiled", run("a.pfl", "--profile").stderr)
        other = run("b.pfl")
        self.assertEqual((other.stdout, other.stderr), ("0\n1\n2\n", ""))
        self.assertEqual(self.files(self.cache), filled)
