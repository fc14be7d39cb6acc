"""Times two Jupyter kernels in turns, and prints a JSON record for each.

Arguments: the stonotes program, the number of rounds, and the loops' length.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.manager import KernelManager

GO_LOOPS = """
func arithmetic(n int) (s float64) {
    for i := range n { s += float64(i%7) * 0.5 }
    return s
}
func tanh(n int) (s float64) {
    for i := range n { s += math.Tanh(float64(i%7) * 0.5) }
    return s
}
"""

PYTHON_LOOPS = """
import math
def arithmetic(n):
    s = 0.0
    for i in range(n): s += (i % 7) * 0.5
    return s
def tanh(n):
    s = 0.0
    for i in range(n): s += math.tanh((i % 7) * 0.5)
    return s
"""


@dataclass
class Kernel:
    name: str
    argv: list[str]
    first_cell: str
    loops: str
    version: str = ""
    seconds: dict[str, list[float]] = field(default_factory=dict)
    sums: dict[str, float] = field(default_factory=dict)

    def register(self, data_dir: Path) -> None:
        folder = data_dir / "kernels" / self.name
        folder.mkdir(parents=True)
        spec = {"argv": [*self.argv, "{connection_file}"], "display_name": self.name}
        (folder / "kernel.json").write_text(json.dumps(spec))

    def record(self, what: str, since: float) -> None:
        self.seconds.setdefault(what, []).append(time.perf_counter() - since)

    def take_turn(self, iterations: int) -> None:
        start = time.perf_counter()
        manager = KernelManager(kernel_name=self.name)
        manager.start_kernel(stdout=subprocess.DEVNULL)
        client = manager.blocking_client()
        try:
            client.start_channels()
            await_output(client)
            run(client, self.first_cell)
            self.record("start", start)

            for i in range(1, 101):
                start = time.perf_counter()
                result = run(client, "x = x + 1; x")
                self.record("trip", start)
                if result != str(i):
                    raise RuntimeError(f"{self.name} counts {result} for {i}")

            run(client, self.loops)
            for loop in ("arithmetic", "tanh"):
                start = time.perf_counter()
                self.sums[loop] = float(run(client, f"{loop}({iterations})"))
                self.record(loop, start)
        finally:
            client.stop_channels()
            manager.shutdown_kernel()


def await_output(client: BlockingKernelClient) -> None:
    """Like wait_for_ready, without its closing pause of 0.2 seconds."""
    while True:
        client.kernel_info(reply=True, timeout=60)
        if client.iopub_channel.msg_ready():
            return


def run(client: BlockingKernelClient, code: str) -> str:
    """Returns a cell's result once its reply and all its output have arrived."""
    results: list[str] = []

    def collect(message: dict[str, Any]) -> None:
        if message["msg_type"] == "execute_result":
            results.append(message["content"]["data"]["text/plain"])

    reply = client.execute_interactive(code, output_hook=collect, allow_stdin=False, timeout=120)
    if reply["content"]["status"] != "ok":
        raise RuntimeError(f"{code} failed: {reply['content']}")
    return "".join(results)


def main() -> None:
    program, rounds, iterations = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    ours = Kernel("bench-go", [program, "kernel"], "x := 0; x", GO_LOOPS)
    ours.version = subprocess.check_output([program, "version"], text=True).strip()
    theirs = Kernel(
        "bench-python",
        [sys.executable, "-m", "ipykernel_launcher", "--log-level=ERROR", "-f"],
        "x = 0; x",
        PYTHON_LOOPS,
    )
    theirs.version = f"ipykernel {version('ipykernel')} on Python {sys.version.split()[0]}"

    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(JUPYTER_DATA_DIR=folder, IPYTHONDIR=folder)
        for kernel in (ours, theirs):
            kernel.register(Path(folder))
            kernel.take_turn(1)  # fills the file caches
            kernel.seconds.clear()
        for _ in range(rounds):
            for kernel in (ours, theirs):
                kernel.take_turn(iterations)
    json.dump(
        [{"version": k.version, "seconds": k.seconds, "sums": k.sums} for k in (ours, theirs)],
        sys.stdout,
    )


main()
