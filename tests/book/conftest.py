import subprocess
import sys

import pytest


@pytest.fixture
def undefined_names(tmp_path):
    """Give ruff's report of the undefined names in some scripts, by their names."""

    def check(scripts):
        for name, script in scripts.items():
            (tmp_path / f"{name.replace('/', '-')}.py").write_text(script, "utf-8")
        rules = "--isolated", "--select", "F821", "--output-format", "concise"
        command = sys.executable, "-m", "ruff", "check", "--quiet", *rules
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return done.stdout + done.stderr

    return check
