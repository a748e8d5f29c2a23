"""Runs `kcl test` on the folder that is given, and prints the compiler's version and each test's error as JSON."""
import json
import sys
from importlib.metadata import version

from kcl_lib import api

cases = api.API().test(api.TestArgs(pkg_list=[sys.argv[1]])).info
print(json.dumps({"version": version("kcl-lib"), "errors": {case.name: case.error for case in cases}}))
