"""Print pip constraints that hold each dependency of a pyproject.toml at its lower bound."""

import sys
import tomllib
from itertools import chain
from pathlib import Path

from packaging.requirements import Requirement

if __name__ == "__main__":
    project = tomllib.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))["project"]
    for line in chain(project["dependencies"], *project["optional-dependencies"].values()):
        requirement = Requirement(line)
        for bound in requirement.specifier:
            if bound.operator in (">=", "~="):
                print(f"{requirement.name}=={bound.version}")
