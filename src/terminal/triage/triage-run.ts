import { readEntries } from "../../ledger/read.ts";
import { toCapture, type Capture } from "../../model/capture.ts";
import { isOwnedByClone } from "../../model/entry.ts";
import { formatUnifiedDiff } from "../../plan/diff.ts";
import { formatCount } from "../../system/text.ts";
import { withPlanLock } from "../../transaction/plan-lock.ts";
import { findPlanChangeBlocker } from "../../transaction/preconditions.ts";
import type { Workspace } from "../../transaction/workspace.ts";
import { commitResolutions } from "../../triage/commit-resolutions.ts";
import { confirmChoices, createConfirmationEvents } from "../../triage/confirm.ts";
import type { TriageChoice } from "../../triage/decision.ts";
import { formatTriageLine } from "../../triage/format-triage-line.ts";
import { findCurrentProposal, listPendingCaptures } from "../../triage/proposals.ts";
import { previewResolutionEdits } from "../../triage/resolutions.ts";
import { listExecutableCaptures } from "../../triage/unexecuted.ts";
import type { CommandContext, JsonOption } from "../context.ts";
import { createPlanChangeReporter, type PlanChangeReporter } from "../plan-change-reporter.ts";
import { serializeEntry } from "../views/entry-json.ts";
import { getTerminalStyle, renderColoredDiff } from "../views/style.ts";

export interface TriageOptions extends JsonOption {
  yes?: boolean;
  as?: string;
  to?: string;
  why?: string;
  "dry-run"?: boolean;
  prompt?: boolean;
  answer?: string;
}

/** The steps that the modes of `triage` share, and the captures that one run has reported. */
export class TriageRun {
  readonly context: CommandContext;
  readonly options: TriageOptions;
  readonly workspace: Workspace;
  /** The captures given on the command line. If empty, all captures are in scope. */
  private readonly requestedCaptures: Capture[];
  private readonly resolvedIds = new Set<string>();
  private readonly changeReporter: PlanChangeReporter;

  constructor(
    context: CommandContext,
    options: TriageOptions,
    workspace: Workspace,
    requestedCaptures: Capture[],
  ) {
    this.context = context;
    this.options = options;
    this.workspace = workspace;
    this.requestedCaptures = requestedCaptures;
    this.changeReporter = createPlanChangeReporter(context.out, workspace.planDir, options.json);
  }

  filterRequested(captures: Capture[]): Capture[] {
    return captures.filter(
      ({ id }) =>
        this.requestedCaptures.length === 0 ||
        this.requestedCaptures.some((requestedCapture) => requestedCapture.id === id),
    );
  }

  getPendingCaptures(): Capture[] {
    return this.filterRequested(listPendingCaptures(this.workspace.liveEntries));
  }

  /** Records the resolved captures among `captures`, and prints them unless `--json` is set. */
  reportResolved(captures: Capture[]): void {
    for (const capture of captures.filter(({ state }) => state.status === "resolved")) {
      this.resolvedIds.add(capture.id);
      if (!this.options.json) this.context.out.print(formatTriageLine(capture));
    }
  }

  /**
   * Stores `choices`, then commits every confirmed resolution that applies to this plan, unless
   * committing is blocked.
   */
  async applyChoices(choices: Map<string, TriageChoice>): Promise<void> {
    const { workspace } = this;
    if (choices.size === 0 && listExecutableCaptures(workspace).length === 0) return;
    await withPlanLock(workspace, async () => {
      // A concurrent triage may have resolved a capture meanwhile. Only --as replaces a decision.
      const pendingIds = new Set(listPendingCaptures(workspace.liveEntries).map(({ id }) => id));
      this.reportResolved(
        confirmChoices(
          workspace,
          new Map([...choices].filter(([id]) => this.options.as || pendingIds.has(id))),
        ),
      );
      if (!findPlanChangeBlocker(workspace.repo))
        await commitResolutions(workspace, this.changeReporter.reportChange);
    });
  }

  computeDiff(choices: Map<string, TriageChoice>): string {
    const { workspace } = this;
    const resolutions = readEntries(workspace.ledger.snapshot, [...choices.keys()])
      .map(toCapture)
      .flatMap((capture) =>
        createConfirmationEvents(workspace, capture, choices.get(capture.id) as TriageChoice)
          .filter((event) => event.type === "confirmed")
          .map((decision) => ({ capture, decision })),
      );
    return formatUnifiedDiff(
      previewResolutionEdits(workspace.plan, resolutions, new Date().toISOString()),
    );
  }

  previewChoices(choices: Map<string, TriageChoice>): void {
    const { out } = this.context;
    const diff = this.computeDiff(choices);
    if (this.options.json)
      return out.printJson({
        choices: Array.from(choices, ([id, choice]) => ({ id, ...choice })),
        diff,
      });
    for (const [id, { classification }] of choices)
      out.printNote(`${id} would be triaged as ${classification}`);
    if (diff) out.writeRaw(renderColoredDiff(diff, getTerminalStyle(out)));
    else out.printNote("The plan would not change.");
  }

  /**
   * Prints the captures that still need a decision. Throws the blocking error if a resolution
   * confirmed in this run could not be committed.
   */
  finishRun(): void {
    const { workspace, context, options } = this;
    const { ledger, repo } = workspace;
    const pendingInScope = this.getPendingCaptures();
    if (options.json) {
      const ids = new Set([
        ...this.resolvedIds,
        ...[...this.requestedCaptures, ...pendingInScope].map(({ id }) => id),
      ]);
      context.out.printJson(
        readEntries(ledger.snapshot, [...ids]).map((entry) => serializeEntry(entry, ledger.clone)),
      );
    } else {
      this.printUnchangedCaptures(pendingInScope);
    }
    const blocker =
      listExecutableCaptures(workspace).some(({ id }) => this.resolvedIds.has(id)) &&
      findPlanChangeBlocker(repo);
    if (blocker) throw blocker;
  }

  private hasReportedChanges(): boolean {
    return this.resolvedIds.size > 0 || this.changeReporter.reportedChanges.length > 0;
  }

  private printUnchangedCaptures(pendingInScope: Capture[]): void {
    const { workspace, context } = this;
    const { out } = context;
    const previouslyResolved = this.requestedCaptures.filter(
      ({ id, state }) => state.status === "resolved" && !this.resolvedIds.has(id),
    );
    for (const capture of previouslyResolved) out.print(`${formatTriageLine(capture)} (already)`);
    for (const capture of pendingInScope) {
      const proposal = findCurrentProposal(workspace, capture);
      const proposals = proposal ? [proposal] : [];
      out.print(formatTriageLine({ ...capture, state: { ...capture.state, proposals } }));
      const reason = isOwnedByClone(capture, workspace.ledger.clone)
        ? proposal?.rationale
        : `from ${capture.author} in another clone, so it is triaged only by hand`;
      if (reason) out.print(`    ${reason}`);
    }
    if (pendingInScope.length > 0) {
      const canAccept = pendingInScope.some(
        (capture) => findCurrentProposal(workspace, capture)?.classification,
      );
      out.printNote(
        `${formatCount(pendingInScope.length, "capture needs", "captures need")} a person's decision.`,
      );
      if (canAccept) out.printHint("`git gsd triage --yes` accepts the proposals");
      out.printHint("`git gsd triage <id> --as <class>` classifies manually");
    } else if (previouslyResolved.length === 0 && !this.hasReportedChanges()) {
      out.print("No captures are pending.");
    }
  }
}
