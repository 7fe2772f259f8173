"""The folders of the library form no cycle."""

import re

from support import ROOT


def test_a_folder_includes_only_those_before_it():
    stages = re.search(r"set\(LIBREWARD_STAGES ([^)]*)\)", (ROOT / "CMakeLists.txt").read_text())[1].split()
    order = ["base", *stages, "capi", "cli"]
    folders = {path.name for path in (ROOT / "libreward").iterdir() if path.is_dir()}
    assert folders - {"include", "python"} == set(order)
    for place, folder in enumerate(order):
        for path in (ROOT / "libreward" / folder).rglob("*.[ch]*"):
            included = set(re.findall(r'#include "(\w+)/', path.read_text()))
            assert included & set(order) <= set(order[: place + 1]), path
