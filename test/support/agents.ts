import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { createTempDirectory } from "./sandbox.ts";
import { PROCESS_TIMEOUT_MS, waitUntil, waitWithTimeout } from "./timeouts.ts";
import { SLICE_PLAN } from "./recipe-plan.ts";

/** Adds a decision for each override that the plan lacks. */
export const ADD_DECISIONS_SCRIPT = `
for id in $(grep -o 'OVR-[0-9a-f]\\{8\\}' "$PROMPT" | sort -u); do
  grep -q $id .gsd/DECISIONS.md && continue
  number=$(($(grep -c '^| D' .gsd/DECISIONS.md) + 1))
  echo "| D00$number | M002 | api | API style | GraphQL | $id | Yes | human |" >>.gsd/DECISIONS.md
done`;

/** A valid rewrite, which also changes the slice's goal. */
export const REWRITE_SCRIPT = `sed -i.old 's/recipes over REST/recipes over GraphQL/' ${SLICE_PLAN} && rm ${SLICE_PLAN}.old${ADD_DECISIONS_SCRIPT}`;

const TASKS_DIRECTORY = ".gsd/milestones/M002/slices/S02/tasks";

/** Completes the first open task of the active slice. */
export const EXECUTE_TASK_SCRIPT = `
task=$(grep -m1 '^- \\[ \\]' ${SLICE_PLAN} | cut -c9-11)
echo code >$task.js
echo "# $task is done" >${TASKS_DIRECTORY}/$task-SUMMARY.md
sed -i.old "s/^- \\[ \\] \\*\\*$task/- [x] **$task/" ${SLICE_PLAN} && rm ${SLICE_PLAN}.old`;

/** A valid triage: classifies a capture that starts with FYI as note, and any other as inject. */
export const TRIAGE_SCRIPT = `awk '
  BEGIN { printf "{\\"captures\\":[" }
  /^### CAP-/ { id = $2 }
  /^> / && id {
    class = $2 == "FYI" ? "note" : "inject"
    printf "%s{\\"id\\":\\"%s\\",\\"classification\\":\\"%s\\",\\"rationale\\":\\"the stub says so\\"}", comma, id, class
    comma = ","; id = ""
  }
  END { print "]}" }' "$PROMPT"`;

/** Waits until `status` lists a background job in `state`, and returns that job. */
export const waitForJobState = (repo, state) =>
  waitUntil(
    () => repo.runGsdJson("status").background.find((job) => job.state === state),
    () => `background work in state ${state}`,
  );

/**
 * Returns HEAD, the status, and the unstaged and staged diffs: the state that an agent could
 * damage.
 */
export const getWorktreeState = (repo) => [
  repo.git("rev-parse", "HEAD"),
  repo.git("status", "--porcelain", "--ignored"),
  repo.git("diff"),
  repo.git("diff", "--cached"),
];

export const isProcessAlive = (sandbox, pid) =>
  /^[^Z]/.test(sandbox.runProgram("ps", ["-o", "stat=", "-p", String(pid).trim()]).stdout.trim());

/**
 * Configures the shell `script` as the repository's agent. `$PROMPT` is the path of its prompt,
 * `$CALL` its 1-based call number and `$STUB_STATE_DIRECTORY` a private directory.
 * `wait_for_release` blocks until the test calls `release()`.
 */
export function installStubAgent(repo, script) {
  const stateDirectory = repo.withDirectory(createTempDirectory());
  const setScript = (body) =>
    stateDirectory.write(
      "agent",
      `STUB_STATE_DIRECTORY=${stateDirectory.dir}
wait_for_release() {
  polls=0
  while [ -d "$STUB_STATE_DIRECTORY" ] && [ ! -e "$STUB_STATE_DIRECTORY/released" ]; do
    [ $((polls += 1)) -le ${PROCESS_TIMEOUT_MS / 50} ] || { echo "timed out waiting for release()" >&2; exit 1; }
    sleep 0.05
  done
}
CALL=$(($(wc -l <"$STUB_STATE_DIRECTORY/calls") + 1))
PROMPT=$STUB_STATE_DIRECTORY/prompt$CALL
cat >"$PROMPT"
echo "$GSD_UNIT" >>"$STUB_STATE_DIRECTORY/calls"
${body}`,
    );
  stateDirectory.write("calls", "");
  setScript(script);
  repo.git("config", "gsd.agent", "command");
  repo.git("config", "gsd.agentCommand", `. ${stateDirectory.getPath("agent")}`);
  const getCalls = () => stateDirectory.read("calls").split("\n").slice(0, -1);
  return {
    stateDirectory,
    setScript,
    getCalls,
    waitForCalls: (callCount = 1) =>
      waitUntil(
        () => getCalls().length >= callCount,
        () => `call ${callCount} of the stub agent`,
      ),
    getPrompt: (callNumber = 1) => stateDirectory.read(`prompt${callNumber}`),
    release: () => stateDirectory.write("released", ""),
  };
}

/**
 * Starts a chat endpoint on loopback. It runs in this process, so call it through
 * `repo.startProgram`.
 */
export async function startStubEndpoint(respond) {
  const requests = [];
  const server = createServer(async (incomingMessage, response) => {
    const { url, headers } = incomingMessage;
    requests.push({ url, headers, body: JSON.parse(await text(incomingMessage)) });
    respond(response.setHeader("connection", "close"), requests.at(-1), requests.length);
  });
  const listening = once(server.listen(0, "127.0.0.1").unref(), "listening");
  await waitWithTimeout(listening, () => "the stub endpoint to listen");
  return { baseUrl: `http://127.0.0.1:${server.address().port}/v1`, requests, server };
}

export const formatChatCompletion = (content, finish_reason = "stop") =>
  JSON.stringify({ choices: [{ message: { content }, finish_reason }] });
