import { getErrorMessage, isGsdError } from "../system/errors.ts";
import { escapeUnprintable, toSingleLine } from "../system/text.ts";
import type { Output } from "../terminal/context.ts";

export function createTerminalOutput(env: NodeJS.ProcessEnv): Output {
  const writeRaw = (text: string): void => writeToStream(process.stdout, text);
  const print = (text: string): void => writeRaw(`${escapeUnprintable(text)}\n`);
  const printNote = (text: string): void =>
    writeToStream(process.stderr, `${escapeUnprintable(text)}\n`);
  const printHint = (text: string): void => printNote(`hint: ${text}`);
  return {
    writeRaw,
    print,
    printNote,
    printHint,
    printJson: (value) => print(JSON.stringify(value, undefined, 2)),
    warn: (text) => printNote(`warning: ${text}`),
    printError(error) {
      printNote(`error: ${toSingleLine(getErrorMessage(error))}`);
      if (!isGsdError(error)) return printHint("run `git gsd doctor` to diagnose the cause");
      for (const detail of error.details) printNote(`  ${detail}`);
      printHint(error.hint);
    },
    isInteractive: () => process.stdout.isTTY && process.stdin.isTTY,
    getColumnCount: () => (process.stdout.isTTY ? process.stdout.columns || 80 : undefined),
    hasColor: () => process.stdout.isTTY && !env.NO_COLOR && env.TERM !== "dumb",
  };
}

function writeToStream(stream: NodeJS.WriteStream, text: string): void {
  // Ignore write errors: EPIPE, as in `git gsd list | head`, must not abort the command.
  if (stream.listenerCount("error") === 0) stream.on("error", () => undefined);
  stream.write(text);
}
