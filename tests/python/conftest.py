import linecache
import sys
import textwrap

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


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
