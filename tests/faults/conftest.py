import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

CASES = Path(__file__).parents[2] / "cases"


@pytest.fixture
def trials():
    """trials(N) is N with SPINDRIFT_THOROUGH=1, and otherwise a fifth of it."""
    return lambda count: count if os.environ.get("SPINDRIFT_THOROUGH") else count // 5


@pytest.fixture
def start_run(solver, mpirun, tmp_path):
    """Like run_case, but yields the process as soon as the results have the file `until`."""

    @contextmanager
    def start(case, *settings, until, into="results", ranks=1):
        command = [solver, "run", CASES / case, "--output", tmp_path / into]
        command += [word if word.startswith("--") else f"--set={word}" for word in settings]
        # A killed launcher leaves its own files behind.
        scratch = [f"TMPDIR={tmp_path}", f"OMPI_MCA_btl_vader_backing_directory={tmp_path}"]
        launcher = ["env", *scratch, *mpirun(ranks)] if ranks > 1 else []
        streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen([*launcher, *command], **streams) as job:
            try:
                while not (tmp_path / into / until).exists():
                    assert job.poll() is None, job.stderr.read()
                    time.sleep(0.001)
                yield job
            finally:
                job.terminate()

    return start
