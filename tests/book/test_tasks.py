"""Development needs neither make nor symbolic links."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def python(*arguments):
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_no_source_is_a_symbolic_link():
    folders = "benchmarks", "mlm_nbdev", "nbs", "scripts", "tests", "tools"
    paths = [
        *ROOT.glob("[!.]*.*"),
        *(p for f in folders for p in (ROOT / f).rglob("*")),
    ]
    assert not [path for path in paths if path.is_symlink()]


def test_every_make_target_but_run_is_a_task():
    targets = re.search(r"\.PHONY:(.*)", (ROOT / "Makefile").read_text())[1].split()
    tasks = re.findall(r"(?m)^  (\w+) ", python("-m", "tools").stderr)
    assert sorted(targets) == sorted([*tasks, "run"])


def test_a_task_stops_with_the_status_of_a_failed_step():
    from tools.__main__ import call

    with pytest.raises(SystemExit, match="3"):
        call(sys.executable, "-c", "import os; exit(int(os.environ['CODE']))", CODE="3")
