"""The memory guard obeys every control group that the process is in."""

from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from mlm_nbdev.core import memory
from mlm_nbdev.core.memory import TooLargeError, check_memory

pytestmark = pytest.mark.skipif(not psutil.LINUX, reason="control groups are Linux's")

GIB = 2**30
V1 = (
    "40 36 0:36 {} /sys/fs/cgroup/memory rw,relatime shared:9 - cgroup cgroup rw,memory"
)
V2 = "46 36 0:42 {} /sys/fs/cgroup rw,relatime - cgroup2 cgroup2 rw"
OTHER = "37 36 0:33 / /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu"


def v1(folder, limit, used=0, cached=0):
    stat = f"cache 0\ntotal_active_file 0\ntotal_inactive_file {cached * GIB}\n"
    return {
        f"memory/{folder}/memory.limit_in_bytes": int(limit * GIB) if limit else 2**63,
        f"memory/{folder}/memory.usage_in_bytes": used * GIB,
        f"memory/{folder}/memory.stat": stat,
    }


def v2(folder, limit, used=0, cached=0):
    return {
        f"{folder}/memory.max": limit * GIB if limit else "max",
        f"{folder}/memory.current": used * GIB,
        f"{folder}/memory.stat": f"active_file {cached * GIB}\ninactive_file 0\n",
    }


# The process's groups, the mounts, the groups' files, and the GiB that are free.
SYSTEMS = {
    "v2 container": ("0::/", V2.format("/"), v2(".", 2), 2),
    "v2 job step": (
        "0::/slurm/job/step",
        V2.format("/"),
        v2("slurm", 30) | v2("slurm/job", 2) | v2("slurm/job/step", None),
        2,
    ),
    "v2 shared with others": ("0::/job", V2.format("/"), v2("job", 9, used=6), 3),
    "v2 full of cache": ("0::/job", V2.format("/"), v2("job", 9, 9, cached=7), 7),
    "v2 neighbour's cap": ("0::/a", V2.format("/"), v2("a", None) | v2("b", 1), 64),
    "v1 container": ("4:memory:/docker/ab", V1.format("/docker/ab"), v1(".", 2), 2),
    "v1 inside a container": (
        "4:memory:/docker/ab/job",
        V1.format("/docker/ab"),
        v1(".", 8) | v1("job", 2),
        2,
    ),
    "v1 beside v2": (
        "5:cpu:/other\n4:memory:/slurm/job/step\n0::/",
        "\n".join([OTHER, V1.format("/"), V2.format("/")]),
        v1("slurm/job", 8, 6, 1) | v1("slurm/job/step", None) | v1("other", 1),
        3,
    ),
    "group outside the mount": ("4:memory:/a", V1.format("/b"), v1(".", 1), 64),
    "no groups": (None, None, {}, 64),
}


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_tightest_cap_decides(system, tmp_path, monkeypatch):
    groups, mounts, caps, free = SYSTEMS[system]
    files = {"proc/self/cgroup": groups, "proc/self/mountinfo": mounts}
    files |= {f"sys/fs/cgroup/{name}": value for name, value in caps.items()}
    for name, value in files.items():
        if value is not None:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{value}".strip() + "\n")
    monkeypatch.setattr(
        memory, "Path", lambda *p: Path(tmp_path, *(str(x).lstrip("/") for x in p))
    )
    monkeypatch.setattr(
        psutil, "virtual_memory", lambda: SimpleNamespace(available=64 * GIB)
    )
    check_memory((free - 1) * GIB // 8, "This", "")
    with pytest.raises(TooLargeError, match=f"and {free}.0 GiB is free"):
        check_memory((free + 1) * GIB // 8, "This", "")
