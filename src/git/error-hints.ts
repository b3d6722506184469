import { existsSync } from "node:fs";
import { quoteShellWord } from "../system/text.ts";

/**
 * Returns git's own advice for `lockPath`. Git cannot detect whether the process that created the
 * lock is still running.
 */
export const formatLockHint = (lockPath: string): string =>
  `if another git process is running, such as \`git commit\` with an open editor, let it finish; otherwise run \`rm ${quoteShellWord(lockPath)}\``;

/** Returns the fix that git suggests in `stderr`, if any, as a one-line hint. */
export function findGitHint(stderr: string): string | undefined {
  const safeDirectoryCommand = /^\s*(git config --global --add safe\.directory .+)$/m.exec(
    stderr,
  )?.[1];
  if (safeDirectoryCommand)
    return `if you trust this repository's owner, run \`${safeDirectoryCommand}\``;

  const lockPath = /Unable to create '(.+\.lock)': File exists/.exec(stderr)?.[1];
  if (lockPath) return formatLockHint(lockPath);
  // `git config --remove-section` omits the reason, which may also be a missing permission.
  const configPath = /could not lock config file (.+?)(?:: File exists)?$/m.exec(stderr)?.[1];
  if (configPath && existsSync(`${configPath}.lock`)) return formatLockHint(`${configPath}.lock`);

  // Commands that run concurrently share `stderr`, so each line can occur several times.
  const findLines = (pattern: RegExp): string[] => [...new Set(stderr.match(pattern))];
  const commands = findLines(/(?<=^\s+)git config --global user\..+/gm);
  if (commands.length > 0) return `run \`${commands.join(" && ")}\`, with your own values`;
  return findLines(/(?<=^hint: +)\S.*/gm).join(" ") || undefined;
}
