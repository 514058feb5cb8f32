"""Has the Makefile compile the extension and the tool, and puts them in the wheel."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

DEBIAN_NOTICES = Path("/usr/share/doc")
DEBIAN_LICENCES = Path("/usr/share/common-licenses")


def licence_files(packages: list[str]) -> dict[str, str]:
    """The Debian packages' notices and the licences that they refer to, with names for them."""
    files = {}
    for package in packages:
        notice = DEBIAN_NOTICES / package / "copyright"
        files[str(notice)] = f"{package}.txt"
        for name in re.findall(r"common-licenses/([\w.-]*\w)", notice.read_text()):
            files[str(DEBIAN_LICENCES / name)] = f"common-licenses/{name}"
    return files


class MakeHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # A new folder, since make would not link again for other libraries or another Python.
        self.stage = Path(tempfile.mkdtemp())
        self.make()
        for part in (self.stage / "hsbm").iterdir():
            if version == "editable":
                shutil.copy(part, Path(self.root, "python/hsbm"))
            else:
                build_data["force_include"][str(part)] = f"hsbm/{part.name}"
        build_data.update(pure_python=False, infer_tag=True)
        # `make wheel` names the packages whose code the wheel will carry.
        build_data["extra_metadata"].update(
            licence_files(os.environ.get("HSBM_BUNDLED", "").split())
        )

    def make(self) -> None:
        environment = {**os.environ, "MAKEFLAGS": f"-s -j{len(os.sched_getaffinity(0))}"}
        command = ["make", "python", f"STAGE={self.stage}", f"PYTHON={sys.executable}"]
        if subprocess.run(command, cwd=self.root, env=environment, check=False).returncode != 0:
            shutil.rmtree(self.stage)
            raise SystemExit(
                "hsbm could not be compiled. It needs a C compiler, GNU Make, SWIG, and the "
                "headers of Python, OpenBLAS, LAPACKE, Jansson, zlib and Random123. On Debian, "
                "`make deps` installs them."
            )

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self.stage)
