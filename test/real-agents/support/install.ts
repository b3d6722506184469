import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import which from "which";

/** The versions that docs/headless-agents.md names. */
const AGENT_PACKAGES = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@openai/codex": "0.177.4",
  "@google/gemini-cli": "0.72.0",
  "opencode-ai": "1.19.5",
};
const INSTALL_SCRIPTS = ["@anthropic-ai/claude-code/install.cjs", "opencode-ai/postinstall.mjs"];
const INSTALL_TIMEOUT_MS = 15 * 60_000;
const SYSTEM_PROGRAMS = `node git sh bash env cat cp mv rm ln ls mkdir chmod touch sed awk grep head tail cut
  tr sort wc find xargs dirname basename readlink uname id ps pgrep sleep date ldd which mktemp`;

/** Not under `/tmp`, where Codex refuses to install its helper programs. */
export const INSTALL_DIRECTORY = `/var/tmp/git-gsd-agents-${process.getuid()}`;

/** The only directories on the tests' `PATH`, so that the developer's own agents cannot be run. */
export const TEST_PATH = `${INSTALL_DIRECTORY}/node_modules/.bin:${INSTALL_DIRECTORY}/basics`;

/**
 * Installs the agents unless they are up to date. Their install scripts run only through
 * `runIsolated`.
 */
export function installAgents(runIsolated) {
  const manifest = JSON.stringify({ private: true, dependencies: AGENT_PACKAGES });
  const markerPath = join(INSTALL_DIRECTORY, "installed");
  if (
    fs.existsSync(markerPath) &&
    fs.readFileSync(markerPath, "utf8") === manifest + SYSTEM_PROGRAMS
  )
    return;

  fs.rmSync(INSTALL_DIRECTORY, { recursive: true, force: true });
  fs.mkdirSync(INSTALL_DIRECTORY, { mode: 0o700 });
  fs.mkdirSync(join(INSTALL_DIRECTORY, "basics"));
  for (const name of SYSTEM_PROGRAMS.split(/\s+/)) {
    fs.symlinkSync(which.sync(name), join(INSTALL_DIRECTORY, "basics", name));
  }
  fs.writeFileSync(join(INSTALL_DIRECTORY, "package.json"), manifest);
  execFileSync(
    "npm",
    ["install", "--prefix", INSTALL_DIRECTORY, "--ignore-scripts", "--no-audit"],
    {
      stdio: "inherit",
      timeout: INSTALL_TIMEOUT_MS,
      killSignal: "SIGKILL",
    },
  );
  for (const script of INSTALL_SCRIPTS) {
    if (runIsolated([join(INSTALL_DIRECTORY, "node_modules", script)]) !== 0)
      throw new Error(`${script} failed`);
  }
  fs.writeFileSync(markerPath, manifest + SYSTEM_PROGRAMS);
}
