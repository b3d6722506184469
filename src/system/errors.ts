import type { ErrorCode, ErrorData } from "./error-codes.ts";

export const ExitCode = { Done: 0, Refused: 1, Usage: 2 } as const;

/** The parts of an error that are printed. */
export interface ErrorText {
  /** One line that names the cause. */
  message: string;
  /** Lines printed after the message, such as a list of violations. */
  details?: string[];
  /** The next step for the user. */
  hint: string;
}

type ErrorOptions<Code extends ErrorCode> = ErrorText & { code: Code } & ([
    ErrorData<Code>,
  ] extends [undefined]
    ? { data?: undefined }
    : { data: ErrorData<Code> });

/** A failure that the user can act on. Features throw it; only `cli` prints it. */
export class GsdError<Code extends ErrorCode = ErrorCode> extends Error {
  override readonly name = "GsdError";
  readonly code: Code;
  readonly data: ErrorData<Code>;
  readonly details: string[];
  readonly hint: string;

  constructor({ code, data, message, details = [], hint }: ErrorOptions<Code>) {
    super(message);
    this.code = code;
    this.data = data as ErrorData<Code>;
    this.details = details;
    this.hint = hint;
  }

  get exitCode(): number {
    return this.code === "usage" ? ExitCode.Usage : ExitCode.Refused;
  }

  /** Returns a copy with the same code and data, in which `text` replaces what is printed. */
  withText(text: Partial<ErrorText>): GsdError<Code> {
    const { code, data, message, details, hint } = this;
    return new GsdError({ code, data, message, details, hint, ...text } as ErrorOptions<Code>);
  }
}

/**
 * Returns true if `error` has one of `codes`, or is any `GsdError` if none is given. It compares
 * `name`, because each bundle has its own copy of the class.
 */
export function isGsdError<Code extends ErrorCode = ErrorCode>(
  error: unknown,
  ...codes: Code[]
): error is GsdError<Code> {
  if (!(error instanceof Error) || error.name !== "GsdError") return false;
  return codes.length === 0 || codes.includes((error as GsdError<Code>).code);
}

export const createUsageError = (message: string, hint: string): GsdError =>
  new GsdError({ code: "usage", message, hint });

/** Returns true if a system call failed with one of `codes`, such as `ENOENT`. */
export const isSystemError = (error: unknown, ...codes: string[]): boolean =>
  codes.includes((error as NodeJS.ErrnoException | undefined)?.code ?? "");

/** Returns true if a system call failed on a read-only file system, or for lack of permission. */
export const isAccessDeniedError = (error: unknown): boolean =>
  isSystemError(error, "EROFS", "EACCES", "EPERM");

export const getErrorMessage = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

/** Returns `permission denied` for the message `EACCES: permission denied, open 'x'`. */
export const getSystemErrorReason = (error: unknown): string =>
  getErrorMessage(error).replace(/^\w+: ([^,]*).*/s, "$1");
