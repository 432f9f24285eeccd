import json
import re
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def vectors():
    return json.loads((Path(__file__).parents[2] / "test" / "fixtures" / "vectors.json").read_text(encoding="utf-8"))


@pytest.fixture
def serve(tmp_path):
    """Runs a program in a folder of its own, and gives the address that it prints."""
    children = []

    def start(source):
        (tmp_path / "main.py").write_text(source, encoding="utf-8")
        child = subprocess.Popen([sys.executable, "main.py"], cwd=tmp_path, stdout=subprocess.PIPE, text=True)
        children.append(child)
        return re.search(r"http\S+", child.stdout.readline())[0]

    yield start
    for child in children:
        child.kill()
        child.communicate()
