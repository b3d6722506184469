import { styleText } from "node:util";
import { createDemoRepository } from "./demo-repository.ts";

/* Runs the typical workflow with the built command, in a scratch repository that is not deleted. */

const DEMO_COMMANDS = [
  "git gsd init --no-agent-files",
  "git gsd capture the list endpoint needs pagination",
  "git gsd capture FYI staging is wiped on Sundays",
  "git commit -q --allow-empty -m 'Add the route'",
  "git gsd triage --dry-run",
  "git gsd triage --yes",
  "git gsd steer use GraphQL instead of REST",
  "git log -p gsd/ledger -- overrides",
  "git gsd status",
];

const { repo, binDirectory, run } = createDemoRepository();
for (const command of DEMO_COMMANDS) {
  console.log(`\n${styleText("bold", `$ ${command}`)}`);
  run(command);
}
console.log(
  `\nThe repository is yours to explore. Try \`git gsd next\`:\n\n  cd ${repo} && export PATH="${binDirectory}:$PATH"`,
);
