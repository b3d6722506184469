import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { PlanEdit } from "./files.ts";

/** Formats `edits` like `git diff`, with paths relative to the worktree root. */
export const formatUnifiedDiff = (edits: PlanEdit[]): string =>
  edits
    .filter(({ before, after }) => before !== after)
    .map(({ path, before, after }) =>
      createTwoFilesPatch(
        before === undefined ? "/dev/null" : `a/.gsd/${path}`,
        after === undefined ? "/dev/null" : `b/.gsd/${path}`,
        before ?? "",
        after ?? "",
        undefined,
        undefined,
        { context: 3, headerOptions: FILE_HEADERS_ONLY },
      ),
    )
    .join("");
