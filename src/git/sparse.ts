import { getBooleanSetting } from "../model/settings.ts";
import type { Repo } from "./repo.ts";
import { runGitForFields } from "./run.ts";

/** Returns true if a sparse checkout excludes a tracked file in `directory`. */
export const isPartiallyCheckedOut = (repo: Repo, directory: string): boolean =>
  getBooleanSetting(repo.config, "core.sparseCheckout", false) &&
  runGitForFields(repo, ["ls-files", "-t", "-z", "--", directory]).some((line) =>
    line.startsWith("S "),
  );
