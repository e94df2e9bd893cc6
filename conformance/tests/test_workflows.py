"""The example workflows: their scripts run as written, and folders stand in for GitHub's stores."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from zipfile import ZipFile, ZipInfo

import pytest
import yaml
from harness import ASSAY, ROOT, SUB_KERNEL, write_lines

EXAMPLES = ROOT / "conformance/examples"
TIES_UP = re.sub(r"high < 0 \? .* : ", "", SUB_KERNEL)
# The first major version of each whose action.yml says node24. GitHub's runners have no older Node.
ON_NODE_24 = {
    "actions/checkout": 5,
    "actions/upload-artifact": 6,
    "actions/download-artifact": 7,
    "actions/cache/save": 5,
    "actions/cache/restore": 5,
}


def wheel_of_the_build(folder):
    """It installs as the real one does, but its program only leads to the one that is built."""
    path = Path(folder, "assay_conformance-0-py3-none-any.whl").resolve()
    program = ZipInfo("assay_conformance-0.data/data/bin/assay")
    program.external_attr = 0o100755 << 16
    about = {
        "METADATA": "Metadata-Version: 2.1\nName: assay-conformance\nVersion: 0\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
        "RECORD": "",
    }
    with ZipFile(path, "w") as wheel:
        wheel.writestr(program, f'#!/bin/sh\nexec "{ASSAY}" "$@"\n')
        for name, content in about.items():
            wheel.writestr(f"assay_conformance-0.dist-info/{name}", content)
    return path


class Job:
    def __init__(self, repository, context, environment):
        self.repository = repository
        self.workspace = Path(tempfile.mkdtemp(dir=".")).resolve()
        temporary = Path(tempfile.mkdtemp(dir=".")).resolve()
        self.context = context | {"runner.temp": temporary}
        self.environment = os.environ | self.expanded(environment, self.context)
        self.files = {name: temporary / name for name in ("GITHUB_OUTPUT", "GITHUB_PATH")}
        self.environment |= self.files | {
            "GITHUB_STEP_SUMMARY": repository.summary,
            "GITHUB_ACTION_PATH": self.workspace / "assay",
            "RUNNER_TEMP": temporary,
            "FUZZ_TIME": "0.5s",
        }

    @staticmethod
    def expanded(table, context):
        return {
            key: re.sub(r"\$\{\{ (\S+) \}\}", lambda name: str(context[name[1]]), str(value))
            for key, value in table.items()
        }

    @staticmethod
    def is_due(step, context, passed):
        conditions = step["if"].split(" && ") if "if" in step else []
        comparisons = [re.fullmatch(r"(\S+) (..) '(.*)'", one) for one in conditions if " " in one]
        holds = all((context[one[1]] == one[3]) == (one[2] == "==") for one in comparisons)
        return holds and (passed or "always()" in conditions)

    def run(self, steps, context=None):
        context = self.context | (context or {})
        passed = True
        for step in steps:
            if not self.is_due(step, context, passed):
                continue
            inputs = self.expanded(step.get("with", {}), context)
            outputs = {}
            if step.get("uses") == "./assay":
                action = yaml.safe_load((self.workspace / "assay/action.yml").read_text())
                usual = {name: about["default"] for name, about in action["inputs"].items()}
                assert inputs.keys() <= usual.keys()
                own = {f"inputs.{name}": value for name, value in (usual | inputs).items()}
                passed &= self.run(action["runs"]["steps"], own)
            elif "uses" in step:
                outputs = self.repository.act(step["uses"].split("@")[0], inputs, self.workspace)
            else:
                passed &= self.run_script(step, context)
                lines = self.files["GITHUB_OUTPUT"].read_text().splitlines()
                outputs = dict(line.split("=", 1) for line in lines)
            context |= {f"steps.{step.get('id')}.outputs.{name}": outputs[name] for name in outputs}
        return passed

    def run_script(self, step, context):
        for file in self.files.values():
            file.write_text("")
        environment = self.environment | self.expanded(step.get("env", {}), context)
        script = [step.get("shell", "sh"), "-ec", step["run"]]
        done = subprocess.run(script, cwd=self.workspace, env=environment, timeout=300, check=False)
        for folder in self.files["GITHUB_PATH"].read_text().splitlines():
            self.environment["PATH"] = f"{folder}:{self.environment['PATH']}"
        return done.returncode == 0


class Repository:
    def __init__(self, kernel):
        self.files = Path("repository").resolve()
        self.cache = Path("cache").resolve()
        self.run_id = 20_000_000_000
        tools = self.files / "assay/tools"
        tools.mkdir(parents=True)
        self.builds = Path("builds").resolve()
        self.start_a_run()
        for name in ("action.yml", "tools/action", "CMakeLists.txt", "pyproject.toml"):
            shutil.copy(ROOT / name, self.files / "assay" / name)
        for name in ("cmake", "conformance", "fuzz", "oracle", "reference", "reports", "vectors"):
            (self.files / "assay" / name).mkdir()
        (tools / "packages.sh").write_text("install_packages() { :; }\n")
        (tools / "wheel").write_text(
            f"#!/bin/sh\necho built >>{self.builds}\n"
            f"install -D -t assay/build-wheel/dist {wheel_of_the_build('.')}\n"
        )
        (tools / "wheel").chmod(0o755)
        (self.files / "kernel.c").write_text(kernel)
        (self.files / "known.jsonl").touch()
        self.require(1)

    def start_a_run(self):
        self.run_id += 1
        self.artifacts = Path(tempfile.mkdtemp(dir=".")).resolve()
        self.summary = self.artifacts / "step-summary"

    def require(self, cases):
        write_lines(self.files / "require.jsonl", [{"op": "tfl.sub", "type": "i8", "cases": cases}])

    def run(self, name, lost_shard=None, shards=None):
        """Whether the merge passed."""
        workflow = yaml.safe_load((EXAMPLES / "github" / name).read_text())
        self.start_a_run()
        install, shard, merge = workflow["jobs"].values()
        numbers = shards or shard["strategy"]["matrix"]["shard"]
        context = {"github.run_id": self.run_id, "github.run_attempt": 1}
        assert self.run_job(workflow, install, context)
        for number in set(numbers) - {lost_shard}:
            matrix = {"matrix.shard": number, "strategy.job-total": len(numbers)}
            assert self.run_job(workflow, shard, context | matrix)
        assert (merge["needs"], merge["if"]) == ("shard", "always()")
        return self.run_job(workflow, merge, context)

    def run_job(self, workflow, job, context):
        return Job(self, context, workflow.get("env", {})).run(job["steps"])

    def act(self, action, inputs, workspace):
        paths = inputs.get("path", "").splitlines()
        match action:
            case "actions/checkout":
                shutil.copytree(self.files, workspace, symlinks=True, dirs_exist_ok=True)
            case "actions/upload-artifact":
                for path in filter(lambda path: (workspace / path).exists(), paths):
                    to = self.artifacts / inputs["name"] / (path if len(paths) > 1 else "")
                    shutil.copytree(workspace / path, to, ignore=shutil.ignore_patterns(".*"))
            case "actions/download-artifact":
                found = list(self.artifacts.glob(inputs["pattern"]))
                is_flat = len(found) == 1 or inputs.get("merge-multiple") == "True"
                for artifact in found:
                    to = workspace / paths[0] / ("" if is_flat else artifact.name)
                    shutil.copytree(artifact, to, dirs_exist_ok=True)
            case "actions/cache/save":
                shutil.copytree(workspace / paths[0], self.cache / inputs["key"])
            case "actions/cache/restore":
                if saved := sorted(
                    self.cache.glob(inputs.get("restore-keys", inputs["key"]) + "*")
                ):
                    shutil.copytree(saved[-1], workspace / paths[0])
                return {"cache-hit": str((self.cache / inputs["key"]).exists()).lower()}
            case _:
                pytest.fail(f"no stand-in for {action}")
        return {}

    def report(self):
        assert self.summary.read_text() == (self.artifacts / "report/summary.md").read_text()
        return json.loads((self.artifacts / "report/report.json").read_text())


def test_the_gate_passes_a_right_kernel_and_checks_coverage_at_the_merge():
    repository = Repository(SUB_KERNEL)
    assert repository.run("gate.yml")
    repository.require(2 * repository.report()["summary"]["passed"])
    assert not repository.run("gate.yml")
    assert repository.report()["unmet"]


def test_the_action_builds_once_and_publishes_a_failure():
    repository = Repository(TIES_UP)
    command = "assay run --kernel kernel.c --suite smoke --report 'my report'"
    checkout = {"uses": "actions/checkout@v7"}
    steps = [checkout, {"uses": "./assay", "with": {"run": command, "report": "my report"}}]
    assert Job(repository, {}, {}).run([checkout, {"uses": "./assay"}, {"run": "assay --version"}])
    assert not Job(repository, {}, {}).run(steps)
    assert "tfl.sub" in repository.summary.read_text()
    assert "<failure" in (repository.artifacts / "report/junit.xml").read_text()
    assert repository.builds.read_text() == "built\n"


def test_the_action_builds_again_for_other_sources_and_never_with_a_wheel():
    repository = Repository(SUB_KERNEL)
    checkout = {"uses": "actions/checkout@v7"}
    given = {"wheel": wheel_of_the_build(repository.files).name, "run": "assay --version"}
    assert Job(repository, {}, {}).run([checkout, {"uses": "./assay", "with": given}])
    assert not repository.builds.exists()
    for content in "ab":
        (repository.files / "assay/reference/op.cpp").write_text(content)
        assert Job(repository, {}, {}).run([checkout, {"uses": "./assay"}])
    assert repository.builds.read_text() == "built\n" * 2


def test_every_action_runs_on_node_24():
    pages = [*EXAMPLES.glob("github/*"), *ROOT.glob("docs/**/*.md"), ROOT / "action.yml"]
    pins = {pin for page in pages for pin in re.findall(r"uses: (\S+)@v(\d+)", page.read_text())}
    assert {action for action, _ in pins} == set(ON_NODE_24)
    assert [pin for pin in pins if int(pin[1]) < ON_NODE_24[pin[0]]] == []


@pytest.mark.parametrize("workflow", ["gate.yml", "nightly.yml"])
def test_a_matrix_of_one_shard_is_merged_too(workflow):
    assert Repository(SUB_KERNEL).run(workflow, shards=[1])


def test_the_gate_fails_a_wrong_kernel():
    repository = Repository(TIES_UP)
    assert not repository.run("gate.yml")
    assert repository.report()["summary"]["failed"] > 0


@pytest.mark.parametrize("workflow", ["gate.yml", "nightly.yml"])
def test_a_lost_shard_fails_the_merge(workflow):
    repository = Repository(SUB_KERNEL)
    assert not repository.run(workflow, lost_shard=3)
    assert "No report" in repository.summary.read_text()


def test_the_campaign_keeps_what_every_shard_found_for_the_next_night():
    repository = Repository(TIES_UP)
    assert not repository.run("nightly.yml")
    assert repository.report()["seed"] == repository.run_id
    found = {path.name for path in repository.artifacts.glob("shard-*/*/corpus/*")}
    assert found
    assert {path.name for path in repository.cache.glob("corpus-*/*")} == found

    (repository.files / "kernel.c").write_text(SUB_KERNEL)
    assert repository.run("nightly.yml")
    assert repository.report()["campaign"]["replayed"] == len(found)
