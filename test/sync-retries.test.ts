import { expect } from "chai";
import { createClonesWithRemote, getLedgerTip } from "./support/ledgers.ts";
import { createTempDirectory } from "./support/sandbox.ts";

/** Reports the ledger as rewritten by another process, for the first 100 checks. */
const REWRITE_WRAPPER = `#!/bin/sh
case " $* " in *" --is-ancestor "*" refs/gsd/ledger "*)
  printf . >>"$0.count"
  [ "$(wc -c <"$0.count")" -gt 100 ] || exit 1
esac
exec "$REAL_GIT" "$@"
`;

describe("sync retries", () => {
  /** Returns the number of pushes to a remote that rejects each one with `message`. */
  function countRejectedPushes(message: string): number {
    const [remote, ada] = createClonesWithRemote(["Ada"]);
    const hookScript = `#!/bin/sh\nprintf . >>pushes\necho '${message}' >&2\nexit 1\n`;
    remote.write("hooks/pre-receive", hookScript, 0o755);
    ada.addCapture("ours");
    expect(ada.expectGsdFailure("sync").stderr).to.include(`remote: ${message}`);
    return remote.read("pushes").length;
  }

  it("does not retry a push that the remote blocks", () => {
    expect(countRejectedPushes("push blocked by policy")).to.equal(1);
  });

  it("retries a push while the remote ref is locked", () => {
    expect(countRejectedPushes("cannot lock ref")).to.equal(5);
  });

  it("fails after the attempt limit if the ledger is rewritten before each push", () => {
    const [remote, ada] = createClonesWithRemote(["Ada"]);
    ada.addCapture("ours");
    const wrapperDirectory = ada.withDirectory(createTempDirectory());
    wrapperDirectory.write("git", REWRITE_WRAPPER, 0o755);
    const env = {
      PATH: `${wrapperDirectory.dir}:${ada.env.PATH}`,
      REAL_GIT: ada.runProgram("sh", ["-c", "command -v git"]).stdout.trim(),
    };

    // `git gsd` would put git's exec path before the wrapper on the PATH.
    const { status, stderr } = ada.runProgram("git-gsd", ["sync"], { env });

    expect(status).to.equal(1);
    expect(stderr).to.include("concurrent writes");
    expect(getLedgerTip(remote)).to.equal("");
    expect(ada.git("for-each-ref", "refs/gsd/sent")).to.equal("");
  });
});
