import { stripVTControlCharacters } from "node:util";
import { quoteShellWord } from "../../src/system/text.ts";
import { waitUntil } from "./timeouts.ts";

export const KEYS = { enter: "\r", down: "\u001b[B", up: "\u001b[A", ctrlC: "\u0003" };

/** Runs a shell command in a real pseudo-terminal, 80 columns wide. */
export function startInTerminal(sandbox, command, env = {}) {
  const args = ["-qefc", `stty cols 80 rows 50; ${command}`, "/dev/null"];
  const scriptProcess = sandbox.startProgram("script", args, {
    env: { TERM: "xterm", SHELL: "/bin/sh", LANG: "C.UTF-8", ...env },
  });
  let [rawOutput, searchOffset, hasEnded] = ["", 0, false];
  scriptProcess.child.stdout.on("data", (chunk) => (rawOutput += chunk));
  const getScreen = () => stripVTControlCharacters(rawOutput).replaceAll("\r", "");
  const result = scriptProcess.then(({ status }) => {
    hasEnded = true;
    return { status, rawOutput, screen: getScreen() };
  });
  // A test that failed in `answer` never awaits `ended`; its timeout must not fail a later test.
  result.catch(() => {});
  return {
    result,
    getScreen,
    /** Waits until `text` appears after the previous match, then sends `keys`. */
    async waitForText(text, ...keys) {
      const hasAppeared = () => getScreen().includes(text, searchOffset);
      await waitUntil(
        () => hasAppeared() || hasEnded,
        () => `'${text}' in the terminal:\n${getScreen()}`,
      );
      if (!hasAppeared()) throw new Error(`'${text}' never appeared:\n${getScreen()}`);
      searchOffset = getScreen().indexOf(text, searchOffset) + text.length;
      scriptProcess.child.stdin.write(keys.join(""));
    },
  };
}

/**
 * Runs `git gsd` in a terminal. Each of `steps` is a text to wait for and the keys to send then.
 */
export async function runGsdInTerminal(repo, args, steps) {
  const terminal = startInTerminal(repo, `git gsd ${args.map(quoteShellWord).join(" ")}`);
  for (const [text, keys] of steps) await terminal.waitForText(text, keys);
  const { status, screen } = await terminal.result;
  return { status, output: screen };
}
