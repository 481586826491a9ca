import linecache
import signal
import sys
import textwrap

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


@pytest.fixture
def hears_ctrl_c():
    """A shell starts a job in the background with SIGINT ignored."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    """Runs a cell as Jupyter does, and gives the value of its last line."""
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    # The shell takes over these names, and this puts them back.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    monkeypatch.setattr(linecache, "checkcache", linecache.checkcache)
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))

    def run(cell):
        result = shell.run_cell(textwrap.dedent(cell), store_history=True)
        result.raise_error()
        return result.result

    run("import grundy")
    yield run
    InteractiveShell.clear_instance()
