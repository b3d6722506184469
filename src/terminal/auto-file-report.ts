import { listUncommittedPaths } from "../git/code-changes.ts";
import type { Repo } from "../git/repo.ts";
import type { CodeUnitListener } from "../jobs/code-unit.ts";
import { toSingleLine } from "../system/text.ts";
import type { PlanChangeResult } from "../transaction/commit-plan-change.ts";
import type { UncommittedFile } from "../transaction/committable-edits.ts";
import { formatUncommittedFile } from "../transaction/format-result.ts";
import { formatPlanCommitSubject } from "../transaction/journal.ts";
import { formatRevertedEdits, type RevertedEdits } from "../transaction/reverted-edits.ts";
import type { CommandContext } from "./context.ts";

/** Prints and records the files that one run of `auto` committed, left uncommitted or reverted. */
export class AutoFileReport implements CodeUnitListener {
  private readonly commits: { subject: string; files: string[] }[] = [];
  private readonly uncommittedByPath = new Map<string, UncommittedFile>();
  private readonly revertedEdits: RevertedEdits[] = [];
  private readonly context: CommandContext;
  private readonly printLine: (line: string) => void;

  constructor(context: CommandContext, isJson = false) {
    this.context = context;
    this.printLine = isJson ? context.out.printNote : context.out.print;
  }

  onCodeCommitted = (subject: string, paths: string[]): void => {
    this.printLine(`Committed ${subject}`);
    this.addCommit(subject, paths);
  };

  onAgentCommitsFound = (paths: string[], unsafeFiles: UncommittedFile[]): void => {
    this.printLine("The agent's own commits changed:");
    for (const path of paths) this.printLine(`  ${toSingleLine(path)}`);
    for (const { path, why } of unsafeFiles)
      this.context.out.warn(
        `the agent committed ${toSingleLine(path)}, but ${why}; check it before you push`,
      );
  };

  onFilesWithheld = (files: UncommittedFile[]): void => {
    for (const file of files) {
      this.uncommittedByPath.set(file.path, file);
      this.printLine(formatUncommittedFile(file));
    }
  };

  onEditsReverted = (edits: RevertedEdits): void => {
    this.revertedEdits.push(edits);
    formatRevertedEdits(edits, this.context.cwd).forEach(this.printLine);
  };

  /**
   * Records a committed plan change. Call it after the change is reported: that prints its
   * uncommitted files, and this does not.
   */
  addPlanChange({ subject, paths, uncommitted }: PlanChangeResult): void {
    if (paths) this.addCommit(formatPlanCommitSubject(subject), paths);
    for (const file of uncommitted) this.uncommittedByPath.set(file.path, file);
  }

  /** Prints and records each uncommitted path in the work tree that has not been reported yet. */
  addRemainingFiles(repo: Repo): void {
    const paths = listUncommittedPaths(repo).filter((path) => !this.uncommittedByPath.has(path));
    if (paths.length > 0) this.printLine("Left in the work tree:");
    this.onFilesWithheld(
      paths.map((path) => ({ path, why: "it is not part of a completed unit's commit" })),
    );
  }

  toJSON(): object {
    const { commits, uncommittedByPath, revertedEdits } = this;
    const reverted = revertedEdits.map(({ ref, paths }) => ({ ref, files: paths }));
    return { commits, uncommitted: [...uncommittedByPath.values()], reverted };
  }

  private addCommit(subject: string, files: string[]): void {
    this.commits.push({ subject, files });
    for (const path of files) {
      this.uncommittedByPath.delete(path);
      this.printLine(`  ${toSingleLine(path)}`);
    }
  }
}
