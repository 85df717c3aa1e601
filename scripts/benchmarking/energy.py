"""A node's energy counters. Run as a program, it prints them as a line of JSON."""

import ctypes
import json
import socket
from collections.abc import Iterable, Iterator
from pathlib import Path

# By counter: the joules so far, and those at which it starts again from 0, or 0 if it never does.
Counters = dict[str, tuple[float, float]]

MARK = "energy: "
POWERCAP = Path("/sys/class/powercap")


def rapl(folder: Path = POWERCAP) -> Iterator[tuple[str, tuple[float, float]]]:
    """Processors and their memory. The other zones lie within those, or around them."""
    for zone in sorted(folder.glob("intel-rapl:*")):
        if (zone / "name").read_text().startswith(("package", "dram")):
            now, limit = (int((zone / f).read_text()) for f in ("energy_uj", "max_energy_range_uj"))
            yield f"RAPL {zone.name}", (1e-6 * now, 1e-6 * limit)


def nvml() -> Iterator[tuple[str, tuple[float, float]]]:
    library = ctypes.CDLL("libnvidia-ml.so.1")
    count, card, millijoules = ctypes.c_uint(), ctypes.c_void_p(), ctypes.c_ulonglong()
    if library.nvmlInit_v2() == 0:
        library.nvmlDeviceGetCount_v2(ctypes.byref(count))
    for index in range(count.value):
        library.nvmlDeviceGetHandleByIndex_v2(index, ctypes.byref(card))
        if library.nvmlDeviceGetTotalEnergyConsumption(card, ctypes.byref(millijoules)) == 0:
            yield f"NVML {index}", (1e-3 * millijoules.value, 0)


def rocm_smi() -> Iterator[tuple[str, tuple[float, float]]]:
    library = ctypes.CDLL("librocm_smi64.so")
    count, ticks, stamp = ctypes.c_uint32(), ctypes.c_uint64(), ctypes.c_uint64()
    microjoules = ctypes.c_float()
    if library.rsmi_init(ctypes.c_uint64(0)) == 0:
        library.rsmi_num_monitor_devices(ctypes.byref(count))
    for index in range(count.value):
        results = ctypes.byref(ticks), ctypes.byref(microjoules), ctypes.byref(stamp)
        if library.rsmi_dev_energy_count_get(index, *results) == 0:
            yield f"ROCm SMI {index}", (1e-6 * ticks.value * microjoules.value, 0)


def read_node() -> Counters:
    counters: Counters = {}
    for source in (rapl(), nvml(), rocm_smi()):
        try:
            counters |= {f"{socket.gethostname()} {name}": value for name, value in source}
        except OSError:  # no such hardware, or no permission
            continue
    return counters


def parse(lines: Iterable[str]) -> Counters:
    """Joins what several ranks printed. Those on one node name the same counters."""
    readings = [json.loads(line.removeprefix(MARK)) for line in lines if line.startswith(MARK)]
    return {name: (now, limit) for reading in readings for name, (now, limit) in reading.items()}


def joules_between(before: Counters, after: Counters) -> float | None:
    """None without counters. A counter may have started again once."""
    if not before or before.keys() != after.keys():
        return None
    rises = [(now - before[name][0], limit) for name, (now, limit) in after.items()]
    return sum(rise if rise >= 0 else rise + limit for rise, limit in rises)


if __name__ == "__main__":
    print(MARK + json.dumps(read_node()) + "\n", end="", flush=True)
