"""Compiled kernels are cached where they can be, and run where they cannot."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

KERNELS = """
import sys
from mlm_nbdev.core.compiled import compiled

@compiled
def double(x):
    return 2 * x

@compiled
def quadruple(x):
    return double(double(x))

assert "numba" not in sys.modules
assert quadruple(3) == 12
print(sum(quadruple.dispatcher.stats.cache_hits.values()))
"""


@pytest.mark.parametrize("writable", [True, False])
def test_the_cache_is_used_only_if_it_is_writable(writable, tmp_path):
    script, home = tmp_path / "kernels.py", tmp_path / "home"
    script.write_text(KERNELS)
    if not writable:  # nobody, not even root, can make a folder where a file is
        home.touch()
        (tmp_path / "__pycache__").touch()
    folders = ["HOME", "XDG_CACHE_HOME", "LOCALAPPDATA", "NUMBA_CACHE_DIR"]
    environment = os.environ | dict.fromkeys(folders, str(home))
    command = [sys.executable, "-W", "error", script]
    hits = [int(subprocess.check_output(command, env=environment)) for _ in range(2)]
    assert hits == [0, writable]
