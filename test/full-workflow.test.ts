import { expect } from "chai";
import { createTempRepo } from "./support/sandbox.ts";

/**
 * Claims the next unit, and returns helpers that read its paths and formats from the prompt alone.
 */
function claimUnit(repo, title) {
  const prompt = repo.gsd("next");
  expect(prompt.split("\n")[0]).to.equal(`# ${title}`);
  const filesSection = prompt.split("## Files you may change")[1].split("\n## ")[0];
  return {
    prompt,
    getFilePath: (kind) => new RegExp(`\`(\\S*${kind}\\.md)\``).exec(filesSection)[1],
    /**
     * Returns the example after `label`. Each `<placeholder>` is replaced by its item in `values`,
     * or by its own name.
     */
    formatExample: (label, values = {}) =>
      `${prompt.split(label)[1].split("```")[1].trim()}\n`.replace(
        /<([^<>]+)>/g,
        (_, placeholder) => values[placeholder] ?? placeholder,
      ),
  };
}

function executeTask(repo, target) {
  const { prompt, getFilePath, formatExample } = claimUnit(repo, `Do task ${target}`);
  repo.write(`${target}.sh`, "wc -w\n");
  repo.git("add", `${target}.sh`);
  repo.git("commit", "-m", `Do ${target}`);
  repo.write(getFilePath("SUMMARY"), formatExample("**The summary:**"));
  repo.editFile(getFilePath("PLAN"), (plan) => plan.replace("[ ]", "[x]"));
  repo.gsd("done");
  return prompt;
}

function planSlice(repo, target, titles) {
  const { getFilePath, formatExample } = claimUnit(repo, `Plan slice ${target}`);
  const tasks = titles.map((title, index) =>
    formatExample("**A task**", { title }).replace("T01", `T0${index + 1}`),
  );
  repo.write(
    getFilePath("PLAN"),
    formatExample("**The slice's plan:**", { "the tasks": tasks.join("").trim() }),
  );
  repo.gsd("done");
}

function completeSlice(repo, target) {
  const { getFilePath, formatExample } = claimUnit(repo, `Complete slice ${target}`);
  repo.write(getFilePath("SUMMARY"), formatExample("**The summary:**"));
  repo.editFile(getFilePath("ROADMAP"), (roadmap) => roadmap.replace("[ ]", "[x]"));
  repo.gsd("done");
}

function replanSlice(repo, text, change) {
  const id = captureAndTriage(repo, text, "replan");
  const { prompt, getFilePath, formatExample } = claimUnit(repo, "Replan slice M001/S01");
  expect(prompt).to.include(`### ${id}\n\n> ${text}`);
  const record = formatExample("**The record**").replace(/Replan for .*/, `Replan for ${id}`);
  if (!repo.hasPath(getFilePath("REPLAN"))) repo.write(getFilePath("REPLAN"), record);
  else
    repo.editFile(
      getFilePath("REPLAN"),
      (existingText) => `${existingText}\n${record.slice(record.indexOf("##"))}`,
    );
  repo.editFile(getFilePath("-PLAN"), (plan) => change(plan, formatExample));
  repo.removePath(getFilePath("TRIGGER"));
  repo.gsd("done");
}

function captureAndTriage(repo, text, classification) {
  const id = repo.addCapture(text);
  repo.gsd("triage", id, "--as", classification);
  return id;
}

describe("a project that follows the prompts", () => {
  it("goes from an empty repository to a completed milestone", () => {
    const repo = createTempRepo({ commit: false });
    repo.gsd("queue", "a word counter");

    const discussion = claimUnit(repo, "Discuss milestone M001");
    repo.write(discussion.getFilePath("CONTEXT"), discussion.formatExample("**The context.**"));
    repo.write(discussion.getFilePath("DECISIONS"), discussion.formatExample("**A decision**"));
    repo.removePath(discussion.getFilePath("DRAFT"));
    repo.gsd("done");

    const planning = claimUnit(repo, "Plan milestone M001");
    const slices = { "the slices": planning.formatExample("**A slice**", { title: "Count" }) };
    repo.write(planning.getFilePath("ROADMAP"), planning.formatExample("**The roadmap:**", slices));
    repo.gsd("done");
    planSlice(repo, "M001/S01", ["Count words", "Print text"]);
    executeTask(repo, "M001/S01/T01");

    const overrideId = repo.addOverride("print JSON instead of text");
    const rewrite = claimUnit(repo, "Write a change of direction into the plan");
    const decision = rewrite.formatExample("**A decision**", { "what holds from now on": "JSON" });
    repo.editFile(rewrite.getFilePath("DECISIONS"), (text) =>
      text.replace("from now on", "$& (superseded by D002)").concat(decision),
    );
    repo.editFile(rewrite.getFilePath("PLAN"), (plan) => plan.replace("Print text", "Print JSON"));
    repo.editFile(rewrite.getFilePath("PLAN"), (plan) => plan.replace("Count words", "Count all"));
    expect(repo.expectGsdFailure("done").stderr).to.match(
      /S01-PLAN.md:\d+: completed task T01 changed/,
    );
    repo.editFile(rewrite.getFilePath("PLAN"), (plan) => plan.replace("Count all", "Count words"));
    repo.gsd("done");

    captureAndTriage(repo, "handle an empty file", "inject");
    replanSlice(repo, "hyphenated words count twice", (plan, formatExample) =>
      plan.replace("## Files", `${formatExample("**A task**", { title: "Join hyphens" })}\n$&`),
    );
    expect(executeTask(repo, "M001/S01/T02")).to.include(
      `D002 (${overrideId}): the question: JSON`,
    );
    replanSlice(repo, "dashes too", (plan) =>
      plan.replace("Join hyphens", "Join hyphens and dashes"),
    );
    expect(executeTask(repo, "M001/S01/T03")).to.include("handle an empty file");
    executeTask(repo, "M001/S01/T04");

    const [scheduledId, keptId] = ["rank the words", "a web page"].map((text) =>
      captureAndTriage(repo, text, "defer"),
    );
    completeSlice(repo, "M001/S01");
    const reassessment = claimUnit(repo, "Reassess the roadmap of M001");
    const newSlice = reassessment.formatExample("**A slice**", {
      title: `Rank (from ${scheduledId})`,
    });
    repo.editFile(reassessment.getFilePath("ROADMAP"), (roadmap) => roadmap + newSlice);
    const writeAssessment = (unit, lines) =>
      repo.write(
        unit.getFilePath("ASSESSMENT"),
        unit.formatExample("**The assessment:**").split("- ")[0] + lines,
      );
    writeAssessment(
      reassessment,
      `- Placed: ${scheduledId}, in S02\n- Kept: ${keptId}, because it is far off\n`,
    );
    repo.gsd("done");

    planSlice(repo, "M001/S02", ["Rank"]);
    executeTask(repo, "M001/S02/T01");
    completeSlice(repo, "M001/S02");
    writeAssessment(
      claimUnit(repo, "Reassess the roadmap of M001"),
      `- Kept: ${keptId}, because it is far off\n`,
    );
    repo.gsd("done");
    const completion = claimUnit(repo, "Complete milestone M001");
    repo.write(completion.getFilePath("SUMMARY"), completion.formatExample("**The summary.**"));
    repo.gsd("done");

    expect(repo.runGsdJson("status")).to.include({
      phase: "complete",
      next: "none",
      activeOverrides: 0,
    });
    expect(repo.runGsdJson("list").map(({ id }) => id)).to.deep.equal([keptId]);
    expect(repo.runGsdJson("show", overrideId).outcome).to.equal("applied");
    expect(repo.git("status", "--porcelain")).to.equal("");
  });
});
