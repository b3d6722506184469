import type { LedgerContext } from "../ledger/ledger.ts";

/** A command's stdout and stderr. Every method except `writeRaw` appends a line feed. */
export interface Output {
  /** Prints a result to stdout, with control characters escaped. */
  print(text: string): void;
  /** Writes `text` to stdout unescaped: for exported files, and views that escape their text. */
  writeRaw(text: string): void;
  printJson(value: unknown): void;
  /** Prints a diagnostic to stderr, with control characters escaped. */
  printNote(text: string): void;
  warn(text: string): void;
  printHint(text: string): void;
  /** Prints `error` with its details and hint to stderr. Does not exit. */
  printError(error: unknown): void;
  /** Returns true if stdin and stdout are both terminals. */
  isInteractive(): boolean;
  /** Returns the terminal width, or undefined if stdout is not a terminal. */
  getColumnCount(): number | undefined;
  hasColor(): boolean;
}

export interface CommandContext extends LedgerContext {
  out: Output;
  /** The root of the installed package, which contains `hooks/` and `prompts/`. */
  packageDir: string;
  /** The path of the script that Node runs as `git-gsd`. */
  bin: string;
}

export interface JsonOption {
  json?: boolean;
}
