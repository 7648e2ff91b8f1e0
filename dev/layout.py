"""Where things are in the checkout."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOOLS = ROOT / "tools"
WORKFLOWS = ROOT / "workflows"
TEST_DATA = ROOT / "test-data"
PRODUCT_BIN = ROOT / ".venv" / "bin"
GALAXY_BIN = ROOT / ".venv-galaxy" / "bin"
STATE = ROOT / ".galaxy"
CACHES = {"NUMBA_CACHE_DIR": STATE / "cache" / "numba", "MPLCONFIGDIR": STATE / "cache" / "matplotlib"}


def wrappers() -> list[Path]:
    return sorted(path for path in TOOLS.glob("*.xml") if not path.name.startswith("macros"))


def workflow_files() -> list[Path]:
    return sorted(WORKFLOWS.glob("*/*.ga"))
