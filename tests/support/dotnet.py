"""Building the C# projects, and running them under .NET or Mono."""

import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
QUIET = {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_NOLOGO": "1", "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false"}


def call(*command, variables=QUIET, **options):
    words, environment = [*map(str, command)], os.environ | variables
    return subprocess.run(words, capture_output=True, encoding="utf-8", env=environment, timeout=900, **options)


def is_installed(program):
    return shutil.which(program) is not None


def build(project=ROOT / "tests/csharp/All.sln", *options):
    """Warnings are errors, and no compiler stays behind as a server."""
    options = "--disable-build-servers", "-warnaserror", "-m:1", "-v:q", "-p:RunAnalyzers=false", *options
    options += ("-p:CheckEolTargetFramework=false",)  # A later SDK warns that .NET 8 is old.
    # The compiler ends too soon to gain from profiling itself.
    done = call("dotnet", "build", project, *options, variables=QUIET | {"DOTNET_TieredPGO": "0"})
    assert done.returncode == 0, done.stdout + done.stderr


def run(project, *arguments, host="dotnet", **options):
    """Under Mono, one program holds both the conformance runner and the tests."""
    if host == "mono":
        project, arguments = "OnMono", ("cases", *arguments) if project == "Conformance" else arguments
    return call(host, ROOT / f"build/csharp/bin/{project}/debug/{project}.dll", *arguments, **options)


def output_of(project, *arguments, **options):
    done = run(project, *arguments, **options)
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr
    return done.stdout
