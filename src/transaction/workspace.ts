import type { Repo } from "../git/repo.ts";
import { Ledger, type LedgerContext } from "../ledger/ledger.ts";
import { LIVE_ENTRY_TREES, readLiveEntries, type LiveEntries } from "../ledger/read.ts";
import { assertLedgerRefNotBroken, type LedgerSnapshot } from "../ledger/snapshot.ts";
import { getPlanDirectory, openPlanFiles } from "../plan/location.ts";
import { readPlan, type Plan } from "../plan/plan.ts";

/** One worktree's view of the shared ledger and of its own plan. Each is read on first use. */
export class Workspace {
  readonly ledger: Ledger;
  /** Absolute; absent in a bare repository. */
  readonly planDir: string | undefined;
  private cachedPlan?: Plan;
  private cachedLiveEntries?: { snapshot: LedgerSnapshot; entries: LiveEntries };

  constructor(context: LedgerContext, prefetchPaths: string[] = []) {
    this.ledger = new Ledger(context, prefetchPaths, LIVE_ENTRY_TREES);
    assertLedgerRefNotBroken(this.ledger.snapshot);
    this.planDir = getPlanDirectory(this.repo);
  }

  get repo(): Repo {
    return this.ledger.repo;
  }

  get plan(): Plan {
    return (this.cachedPlan ??= readPlan(openPlanFiles(this.planDir)));
  }

  /** Cached for each ledger tip, so always current inside a transaction. */
  get liveEntries(): LiveEntries {
    const { snapshot } = this.ledger;
    if (this.cachedLiveEntries?.snapshot !== snapshot)
      this.cachedLiveEntries = { snapshot, entries: readLiveEntries(snapshot) };
    return this.cachedLiveEntries.entries;
  }

  /** Reloads the ledger and the plan, so that the writes of other processes become visible. */
  refresh(): void {
    this.ledger.refresh();
    this.invalidatePlan();
  }

  invalidatePlan(): void {
    this.cachedPlan = undefined;
  }
}

/** For a function that reads both stores. It cannot reload them, take the plan lock or commit. */
export type WorkspaceView = Pick<Workspace, "repo" | "ledger" | "liveEntries" | "plan" | "planDir">;
