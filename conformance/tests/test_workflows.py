"""The example workflows: their scripts run as written, and folders stand in for GitHub's stores."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
import yaml
from harness import BUILD, ROOT, write_lines

EXAMPLES = ROOT / "conformance/examples"
RIGHT = (EXAMPLES / "my_sub.c").read_text()
TIES_UP = re.sub(r"high < 0 \? .* : ", "", RIGHT)
# The first major version of each whose action.yml says node24. GitHub's runners have no older Node.
ON_NODE_24 = {
    "actions/checkout": 5,
    "actions/upload-artifact": 6,
    "actions/download-artifact": 7,
    "actions/cache/save": 5,
    "actions/cache/restore": 5,
}


class Repository:
    def __init__(self, kernel):
        self.files = Path("repository").resolve()
        self.cache = Path("cache").resolve()
        self.run_id = 20_000_000_000
        tools = self.files / "assay/tools"
        tools.mkdir(parents=True)
        (self.files / "assay/build").symlink_to(BUILD)
        (self.files / "assay/conformance").symlink_to(ROOT / "conformance")
        # The real tools/run, with nothing to install or build.
        shutil.copy(ROOT / "tools/run", tools)
        stubs = [f"{name}() {{ :; }}\n" for name in ("install_packages", "configure", "build")]
        (tools / "packages.sh").write_text("".join(stubs))
        (self.files / "my_sub.c").write_text(kernel)
        (self.files / "known.jsonl").touch()
        self.require(1)

    def require(self, cases):
        write_lines(self.files / "require.jsonl", [{"op": "tfl.sub", "type": "i8", "cases": cases}])

    def run(self, name, lost_shard=None, shards=None):
        """Whether the merge passed."""
        workflow = yaml.safe_load((EXAMPLES / "github" / name).read_text())
        self.run_id += 1
        self.artifacts = Path(tempfile.mkdtemp(dir=".")).resolve()
        self.summary = self.artifacts / "step-summary"
        shard, merge = workflow["jobs"]["shard"], workflow["jobs"]["merge"]
        numbers = shards or shard["strategy"]["matrix"]["shard"]
        context = {"github.run_id": self.run_id, "github.run_attempt": 1}
        for number in set(numbers) - {lost_shard}:
            matrix = {"matrix.shard": number, "strategy.job-total": len(numbers)}
            assert self.run_job(workflow, shard, context | matrix)
        assert (merge["needs"], merge["if"]) == ("shard", "always()")
        return self.run_job(workflow, merge, context)

    def run_job(self, workflow, job, context):
        def expanded(table):
            return {
                key: re.sub(r"\$\{\{ (\S+) \}\}", lambda name: str(context[name[1]]), str(value))
                for key, value in table.items()
            }

        workspace = Path(tempfile.mkdtemp(dir="."))
        passed = True
        for step in job["steps"]:
            if not passed and step.get("if") != "always()":
                continue
            if "uses" in step:
                self.act(step["uses"].split("@")[0], expanded(step["with"]), workspace)
                continue
            environment = os.environ | expanded(workflow.get("env", {}) | step.get("env", {}))
            environment |= {"GITHUB_STEP_SUMMARY": str(self.summary), "FUZZ_TIME": "0.5s"}
            script = ["sh", "-ec", step["run"]]
            done = subprocess.run(script, cwd=workspace, env=environment, timeout=300, check=False)
            passed &= done.returncode == 0
        return passed

    def act(self, action, inputs, workspace):
        paths = inputs.get("path", "").split()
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
                if saved := sorted(self.cache.glob(inputs["restore-keys"] + "*")):
                    shutil.copytree(saved[-1], workspace / paths[0])
            case _:
                pytest.fail(f"no stand-in for {action}")

    def report(self):
        assert self.summary.read_text() == (self.artifacts / "report/summary.md").read_text()
        return json.loads((self.artifacts / "report/report.json").read_text())


def test_the_gate_passes_a_right_kernel_and_checks_coverage_at_the_merge():
    repository = Repository(RIGHT)
    assert repository.run("gate.yml")
    repository.require(2 * repository.report()["summary"]["passed"])
    assert not repository.run("gate.yml")
    assert repository.report()["unmet"]


def test_every_action_runs_on_node_24():
    pages = [*EXAMPLES.glob("github/*"), *ROOT.glob("docs/**/*.md"), ROOT / "README.md"]
    pins = {pin for page in pages for pin in re.findall(r"uses: (\S+)@v(\d+)", page.read_text())}
    assert {action for action, _ in pins} == set(ON_NODE_24)
    assert [pin for pin in pins if int(pin[1]) < ON_NODE_24[pin[0]]] == []


@pytest.mark.parametrize("workflow", ["gate.yml", "nightly.yml"])
def test_a_matrix_of_one_shard_is_merged_too(workflow):
    assert Repository(RIGHT).run(workflow, shards=[1])


def test_the_gate_fails_a_wrong_kernel():
    repository = Repository(TIES_UP)
    assert not repository.run("gate.yml")
    assert repository.report()["summary"]["failed"] > 0


@pytest.mark.parametrize("workflow", ["gate.yml", "nightly.yml"])
def test_a_lost_shard_fails_the_merge(workflow):
    repository = Repository(RIGHT)
    assert not repository.run(workflow, lost_shard=3)
    assert "No report" in repository.summary.read_text()


def test_the_campaign_keeps_what_every_shard_found_for_the_next_night():
    repository = Repository(TIES_UP)
    assert not repository.run("nightly.yml")
    assert repository.report()["seed"] == repository.run_id
    found = {path.name for path in repository.artifacts.glob("shard-*/*/corpus/*")}
    assert found
    assert {path.name for path in repository.cache.glob("*/*")} == found

    (repository.files / "my_sub.c").write_text(RIGHT)
    assert repository.run("nightly.yml")
    assert repository.report()["campaign"]["replayed"] == len(found)
