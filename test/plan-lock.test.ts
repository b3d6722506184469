import { expect } from "chai";
import { captureAndTriage, createRecipeRepo } from "./support/recipe-plan.ts";
import { createTempDirectory } from "./support/sandbox.ts";

/** Signs only after the plan lock has been renewed, and fails if that takes 30 seconds. */
const SIGNER_SCRIPT = `#!/bin/sh
cat >/dev/null
touch "$0.started"
for _ in $(seq 300); do
  if [ .git/gsd/landing.lock -nt "$0.started" ]; then
    printf '\\n[GNUPG:] SIG_CREATED \\n' >&2
    exec echo signature
  fi
  sleep 0.1
done
exit 1
`;

describe("the plan lock", () => {
  it("is renewed while git waits for the signing program", () => {
    const repo = createRecipeRepo();
    const signerPath = `${createTempDirectory()}/sign`;
    repo.write(signerPath, SIGNER_SCRIPT, 0o755);
    repo.git("config", "commit.gpgSign", "true");
    repo.git("config", "gpg.program", signerPath);

    captureAndTriage(repo, "inject", "add paging");

    expect(repo.git("cat-file", "commit", "HEAD")).to.contain("gpgsig signature");
  });
});
