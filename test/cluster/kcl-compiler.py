"""Runs the real KCL compiler. Reads a request as JSON from stdin, and prints the answer as JSON."""
import json
import sys
from importlib.metadata import version

from kcl_lib import api

request = json.load(sys.stdin)
if "test" in request:
    cases = api.API().test(api.TestArgs(pkg_list=[request["test"]])).info
    answer = {"version": version("kcl-lib"), "errors": {case.name: case.error for case in cases}}
else:
    result = api.API().exec_program(
        api.ExecProgramArgs(
            k_filename_list=[request["file"]],
            args=[api.Argument(name="params", value=json.dumps(request["params"]))],
            external_pkgs=[api.ExternalPkg(pkg_name=name, pkg_path=path) for name, path in request["packages"].items()],
        )
    )
    answer = {"error": result.err_message} if result.err_message else json.loads(result.json_result)
print(json.dumps(answer))
