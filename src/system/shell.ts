/** A program, followed by its arguments. */
export type Argv = [program: string, ...args: string[]];

/** Returns the command that runs `script` in the POSIX shell. `args` start at `$0`. */
export const buildShellArgv = (script: string, ...args: string[]): Argv => [
  "/bin/sh",
  "-c",
  script,
  ...args,
];
