"""No command loses a user's data, or answers with a traceback."""

import json
import os
import stat
import subprocess
import sys
from math import prod
from pathlib import Path

import pytest

from pqiso import InvalidParameters, csidh, planner, sidh
from pqiso._util import files
from pqiso._util.key_text import encode_key
from pqiso._util.own_files import written_by_pqiso
from pqiso._util.primes import is_prime
from pqiso.cli import main
from pqiso.planner._writing.export import WRITERS

KEY = csidh.PrivateKey.from_exponents("ctidh-511", [1, -1] + [0] * 72).to_bytes()
PLAN = "plan 5 --format json -o"
needs_full_device = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no /dev/full")


@pytest.fixture(autouse=True)
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(command, status=0):
        assert main(command.split(" ")) == status
        out, err = capsys.readouterr()
        return err if status else out

    return run


def shell(command):
    script = ["sh", "-c", f'"$0" -m pqiso {command}', sys.executable]
    return subprocess.run(script, capture_output=True, text=True)


def mode(path):
    return stat.S_IMODE(os.stat(path).st_mode)


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def test_standard_output_is_appended_to():
    Path("log").write_text("earlier\n")
    assert shell(f"{PLAN} /dev/stdout >> log").returncode == 0
    first, rest = Path("log").read_text().split("\n", 1)
    assert first == "earlier" and json.loads(rest)["leaves"] == 5


def test_an_inherited_descriptor_keeps_its_position(run):
    with open("log", "wb", buffering=0) as log:
        log.write(b"[")
        os.symlink(f"/dev/fd/{log.fileno()}", "link")
        run(f"{PLAN} link")
        log.write(b"]")
    assert json.loads(Path("log").read_text())[0]["leaves"] == 5


def test_a_named_pipe_is_written_into(run):
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        run(f"{PLAN} pipe")
        assert json.load(reader)["leaves"] == 5
    assert stat.S_ISFIFO(os.stat("pipe").st_mode)


@pytest.mark.parametrize("bits", [0o600, 0o664, 0o755])
def test_a_file_keeps_its_mode_and_a_link_stays_a_link(run, bits):
    Path("old").write_text("precious\n")
    os.chmod("old", bits)
    os.symlink("old", "link")
    run(f"{PLAN} link --force")
    assert mode("old") == bits and os.path.islink("link") and b"leaves" in folder()["old"]


def test_a_long_name(run):
    run(f"{PLAN} {'n' * 250}")
    assert list(folder()) == ["n" * 250]


@pytest.mark.parametrize(
    "command",
    [
        "primes csidh 40 --save",
        PLAN,
        "derive b.key b.pub -o",
        "keygen",
        "keygen b.key --public-only --format hex",
        "cssi --e 16 --quiet --checkpoint",
    ],
)
@pytest.mark.parametrize("content", [KEY, bytes(range(200)), b"01 " * 270, b"notes\n"], ids=len)
def test_no_command_replaces_a_file_unasked(run, command, content):
    Path("mine").write_bytes(content)
    Path("b.key").write_bytes(encode_key(KEY, "base64"))
    Path("b.pub").write_text(csidh.PublicKey.from_coefficient("ctidh-512", 6).to_bytes().hex())
    before = folder()
    command = f"{command} mine".replace("--public-only --format hex mine", "mine --public-only")
    assert "mine" in run(command, 2)
    assert folder() == before
    if "cssi" not in command:
        run(f"{command} --force")
        assert folder()["mine"] != content


def test_the_library_follows_the_same_rule():
    toy = csidh.Parameters([3, 5, 7])
    Path("set").touch()
    toy.save("set"), toy.save("set")
    with pytest.raises(InvalidParameters, match="force=True"):
        sidh.Parameters.named("p434").save("set")
    assert csidh.Parameters.load("set") == toy
    sidh.Parameters.named("p434").save("set", force=True)
    assert sidh.Parameters.load("set").name == "p434"


def test_a_saved_set_is_replaced_only_by_itself(run):
    run("primes csidh 40 --save own.json"), run("primes csidh 40 --save own.json")
    before = folder()
    assert "--force" in run("primes csidh 50 --save own.json", 2)
    assert folder() == before


@pytest.mark.parametrize("style", ["table", *WRITERS])
@pytest.mark.parametrize(
    "plan",
    [
        "1",
        "1 --schedule",
        "90 -p 2.5e-7 -q 3",
        "6 -k 2 --schedule --effort 0.01",
        "6 -k 2 --schedule --effort 0 --generators 2",
        "6 -k 3 --schedule --effort 0 --ladder-cost 9 --sync-cost 0.5 --extra-points 2",
        "--degrees 3^2,5^2 -p 3:2,5:4 -q 3 --setup-cost 1 --curve-mul-cost 1:none",
        "8 -k 2 --method thesis-ladder-split",
    ],
)
def test_our_own_plan_is_replaced_unless_it_was_added_to(run, style, plan):
    run(f"plan {plan} --format {style} --name bob -o out")
    ours = Path("out").read_text()
    run(f"{PLAN} out")
    for edited in ours + "int mine = 1;\n", "// mine\n" + ours, ours + ours, ours + "mine":
        Path("out").write_text(edited)
        assert "--force" in run(f"{PLAN} out", 2)
    lines = ours.splitlines(keepends=True)
    for at in *range(min(20, len(lines))), len(lines) // 2:
        noted = "".join([*lines[:at], "my own note\n", *lines[at:]])
        assert not written_by_pqiso(noted.encode()), at
    assert not written_by_pqiso(ours.replace("\n", " my own note\n", 1).encode())


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_our_own_picture_is_replaced_unless_it_was_edited(run, suffix):
    image = pytest.importorskip("matplotlib.image")
    picture = Path(f"out.{suffix}")
    run(f"plan 3 --size 2x2 --no-labels --no-timeline --plot {picture}")
    ours = picture.read_bytes()
    assert suffix != "png" or image.imread(picture).shape[:2] == (300, 300)
    picture.write_bytes(ours[:100] + b" " + ours[100:])
    assert "--force" in run(f"plan 4 --plot {picture}", 2)
    picture.write_bytes(ours)
    run(f"{PLAN} {picture}")


def test_shipped_and_released_plans_count_as_ours():
    root = Path(__file__).resolve().parents[2]
    patterns = "strategies/*", "tests/compatibility/*/strategy.*", "tests/compatibility/*/sched*"
    for path in (path for pattern in patterns for path in root.glob(pattern)):
        assert written_by_pqiso(path.read_bytes()), path


@pytest.mark.parametrize(
    "command",
    [
        "plan --check lib.c -o lib.c",
        "plan --check lib.c -o link",
        "plan --check - -o lib.c < lib.c",
        "plan 4 -p @c.txt -q 1 -o c.txt",
        "plan 4 --curve-mul-cost 0:@c.txt -o c.txt",
        "keygen toy.json --params toy.json",
    ],
)
def test_an_input_is_never_replaced(run, command):
    run("plan 4 -o lib.c")
    Path("c.txt").write_text("1 2 3 4\n")
    csidh.Parameters([3, 5, 7]).save("toy.json")
    os.symlink("lib.c", "link")
    before = folder()
    done = shell(f"{command} --force")
    assert done.returncode == 2 and "is also an input" in done.stderr and folder() == before


def test_a_dash_is_standard_output(run):
    key = run("keygen - a.pub")
    assert len(bytes.fromhex(key)) == len(bytes.fromhex(run("keygen -"))) == 74
    Path("a.key").write_text(key)
    assert run("keygen a.key - --public-only") == Path("a.pub").read_text()
    assert run("derive a.key a.pub -o -") == run("derive a.key a.pub")
    assert run(f"{PLAN} -") == run("plan 5 --json")
    assert json.loads(run("primes csidh 40 --save -"))["format"] == "pqiso-csidh-parameters"
    assert "needs a file's name" in run("cssi --e 16 --quiet --checkpoint -", 2)
    assert sorted(folder()) == ["a.key", "a.pub"]


def test_a_secret_that_the_shell_redirects_is_private():
    commands = "keygen /dev/stdout x.pub > x.key", "keygen - > y.key", "derive y.key x.pub > secret"
    for command in commands:
        Path(name := command.split()[-1]).touch()
        os.chmod(name, 0o644)
        assert shell(command).returncode == 0 and mode(name) == 0o600 and folder()[name]


def test_a_key_of_ones_own_set_is_never_taken_for_a_built_in_one(run):
    primes = [*csidh.Parameters.named("csidh-512").primes[:-1], 379]
    cofactor = next(c for c in range(4, 10**4, 4) if is_prime(c * prod(primes) - 1))
    csidh.Parameters(primes, 1, cofactor=cofactor).save("own.json")
    run("keygen o.key --params own.json")
    os.remove("own.json")
    run("keygen o.key again.pub --public-only")
    assert folder()["again.pub"] == folder()["o.pub"]
    assert "another set" in run("derive o.key o.pub --params csidh-512-oayt", 2)
    assert "holds a private key" in run("derive o.key o.key", 2)
    assert "not of SQIsign" in run("sign o.key o.pub --variable-time", 2)
    text, secret = Path("o.key").read_text(), run("derive o.key o.pub")
    Path("o.key").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    assert run("derive o.key o.pub") == secret
    for damaged in (
        text[:-9],
        text.replace('"version": 2', '"version": 3'),
        text.replace("379", "9"),
    ):
        Path("o.key").write_text(damaged)
        assert run("derive o.key o.pub", 2).startswith("pqiso derive: o.key: ")


@needs_full_device
def test_a_key_pair_is_written_whole_or_not_at_all(run):
    Path("a.key").write_bytes(KEY)
    assert "/dev/full: No space" in run("keygen a.key /dev/full --force", 2)
    assert "/dev/full: No space" in run("keygen /dev/full new.pub", 2)
    assert folder() == {"a.key": KEY}


@pytest.mark.parametrize("before", [{}, {"a": b"1"}, {"a": b"1", "b": b"2"}])
@pytest.mark.parametrize("error", [OSError(5, "failed"), KeyboardInterrupt()])
def test_a_failure_between_two_files_is_undone(monkeypatch, before, error):
    for name, data in before.items():
        Path(name).write_bytes(data)
    replace = os.replace

    def failing(source, target):
        if Path(source).read_bytes() == b"new b":
            raise error
        replace(source, target)

    monkeypatch.setattr(os, "replace", failing)
    with pytest.raises(type(error)):
        files.write_outputs([files.Output("a", b"new a"), files.Output("b", b"new b")], force=True)
    assert folder() == before


def test_a_set_that_is_only_guessed_is_not_named(run):
    Path("c.key").write_bytes(encode_key(KEY, "hex"))
    assert run("keygen c.key --public-only").startswith("CSIDH: ")
    assert json.loads(run("derive c.key c.pub --json"))["parameters"] is None
    assert "ctidh" not in run("derive c.key c.key", 2)
    assert run("keygen c.key d.pub --public-only --params ctidh-511").startswith("ctidh-511: ")


def test_the_length_decides_between_hex_and_base64(run):
    csidh.Parameters([3, 5, 7], bounds=2).save("toy.json")
    Path("zero").write_text("AAAA")
    record = json.loads(run("keygen zero --public-only --params toy.json --json"))
    assert not any(bytes.fromhex(record["public_key"]))


def test_exchange_takes_a_saved_csidh_set(run):
    run("primes csidh 40 --save set.json")
    (report,) = json.loads(run("exchange set.json --json"))
    assert report["scheme"] == "CSIDH" and report["agree"]


def test_exchange_computes_each_public_key_that_it_times(run, monkeypatch):
    csidh.Parameters([3, 5, 7]).save("toy.json")
    compute, results = csidh.PrivateKey.public_key, []

    def recorded(key, **options):
        results.append(compute(key, **options))
        return results[-1]

    monkeypatch.setattr(csidh.PrivateKey, "public_key", recorded)
    run("exchange toy.json")
    assert len(set(map(id, results))) == len(results) > 10


@pytest.mark.parametrize(
    ("redirection", "message"),
    [
        (">&-", "standard output is closed"),
        pytest.param(">/dev/full", "No space", marks=needs_full_device),
    ],
)
def test_output_that_goes_nowhere_gets_one_line(redirection, message):
    done = shell(f"formulas {redirection}")
    assert done.returncode == 2 and len(done.stderr.splitlines()) == 1 and message in done.stderr


def test_a_message_never_falls_through_to_standard_output():
    done = shell("derive absent absent 2>&-")
    assert (done.returncode, done.stdout) == (2, "")


@pytest.mark.parametrize(
    "command",
    [
        "plan 239 -k 4 --schedule -o absent/x.json",
        "primes sidh 4000 --count 1000 --save absent/x.json",
        "keygen a absent/x.json --params ctidh-2048",
    ],
)
def test_a_bad_path_is_refused_before_the_work(run, command):
    assert "absent/x.json: its directory is missing" in run(command, 2)


@pytest.mark.parametrize(
    "command", ["exchange big.json", "derive big.json x", "plan --check big.json"]
)
def test_an_oversized_file_is_refused_unread(run, command):
    with open("big.json", "wb") as stream:
        stream.write(b"1," * 1000)
        stream.truncate(1 << 36)  # sparse
    assert " too l" in run(command, 2)


@pytest.mark.parametrize("command", ["exchange", "keygen k --params", "plan --check"])
@pytest.mark.parametrize(
    "text",
    [
        "[" * 100_000,
        '{"a":' * 50_000,
        '{"format": "pqiso-csidh-parameters", "version": 1, "primes": [3], "\\u001b[2J\\n": 1}',
        '{"format": "pqiso-sidh-parameters", "version": "\\u009b\\ud800"}',
        '{"format": "pqiso-csidh-parameters", "version": 1, "primes": [' + "9" * 5000 + "]}",
    ],
    ids=["lists", "objects", "key", "version", "digits"],
)
def test_a_strange_file_gets_one_printable_line(run, command, text):
    Path("\x1b[31m.json").write_text(text)
    assert run(f"{command} \x1b[31m.json", 2).removesuffix("\n").isprintable()


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_a_comment_may_be_in_any_encoding(encoding):
    Path("s").write_bytes("# Vélu\u2019s\r\n2, 1, 1\r\n".encode(encoding))
    assert planner.read_strategy("s").vector == (2, 1, 1)
