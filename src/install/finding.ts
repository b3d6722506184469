import { getErrorMessage, isGsdError, isSystemError } from "../system/errors.ts";

/** A problem in a repository's setup or data, with a hint for fixing it. */
export interface Finding {
  /** Stable, for scripts. */
  code: string;
  message: string;
  remedy: string;
  /** Lines printed after `remedy`, such as text to paste. */
  details?: string[];
  /** The condition may be intentional, so it does not fail `doctor`. */
  isWarning?: true;
  /** Undefined if the user must decide. May return a message that describes the repair. */
  repair?: () => unknown;
}

export const RUN_FIX_HINT = "run `git gsd doctor --fix`";
const RUN_GIT_CHECKS_HINT = "run `git status` and `git fsck`, and correct what they report";

/** Returns the findings of `check`. If it throws, returns the error as the only finding. */
export function runCheckSafely(check: () => Finding[]): Finding[] {
  try {
    return check();
  } catch (error) {
    return [convertErrorToFinding(error)];
  }
}

export function convertErrorToFinding(error: unknown): Finding {
  if (isGsdError(error)) {
    // Without a remedy from git, the hint would be to run `doctor` again.
    const lacksRemedy = isGsdError(error, "git-failed") && !error.data.hasRemedy;
    const remedy = lacksRemedy ? RUN_GIT_CHECKS_HINT : error.hint;
    return { code: error.code, message: error.message, remedy };
  }
  if (!isSystemError(error, "EACCES", "EISDIR", "ENOTDIR", "ELOOP", "EROFS"))
    return { code: "check-failed", message: getErrorMessage(error), remedy: RUN_GIT_CHECKS_HINT };
  const remedy = "check that file's type and permissions";
  return { code: "unusable-file", message: getErrorMessage(error), remedy };
}
