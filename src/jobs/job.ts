import type { Agent } from "../agents/settings.ts";
import type { Repo } from "../git/repo.ts";
import { hashHex } from "../model/ids.ts";
import type { StateFile } from "../system/local-state.ts";
import type { Unit } from "../units/model.ts";
import { getUnitIdentity, getUnitKey, isTriageUnit } from "../units/unit.ts";
import {
  jobFailureStore,
  jobLeaseStore,
  jobLogStore,
  jobResultStore,
  type JobFailure,
  type JobResult,
} from "./job-files.ts";

const INITIAL_BACKOFF_MS = 5 * 60_000;
const MAX_BACKOFF_MS = 6 * 3600_000;

/**
 * An agent's work on a unit, shared by all worktrees. Units that differ only in their entries share
 * a job, so consecutive `steer` commands never run concurrent agents.
 */
export class Job {
  readonly leasePath: string;
  readonly logFile: string;
  readonly unit: Unit;
  private readonly failureFile: StateFile<JobFailure>;
  private readonly repo: Repo;
  private readonly name: string;
  private readonly unitDigest: string;

  constructor(repo: Repo, unit: Unit) {
    this.repo = repo;
    this.unit = unit;
    const isTriage = isTriageUnit(unit);
    this.name = isTriage ? unit.type : `${unit.type}-${hashHex(getUnitIdentity(unit))}`;
    // Each commit may add a capture, which must not reset a failing agent's backoff.
    this.unitDigest = isTriage ? "" : hashHex(getUnitKey(unit));
    this.leasePath = jobLeaseStore.getFile(repo, this.name).path;
    this.logFile = jobLogStore.getFile(repo, this.name).path;
    this.failureFile = jobFailureStore.getFile(repo, this.name);
  }

  getResultFile(planDigest: string): StateFile<JobResult> {
    return jobResultStore.getFile(this.repo, this.name, planDigest);
  }

  listResultFiles(): StateFile<JobResult>[] {
    return jobResultStore.listFiles(this.repo).filter(({ keys }) => keys[0] === this.name);
  }

  clearResults(): void {
    for (const file of this.listResultFiles()) file.remove();
  }

  readFailure(): JobFailure | undefined {
    const failure = this.failureFile.read();
    return failure?.work === this.unitDigest ? failure : undefined;
  }

  /**
   * Returns true if background runs must not yet retry the failed job. Different `agent` settings
   * end the backoff immediately.
   */
  isInBackoff(agent: Agent): boolean {
    const failure = this.readFailure();
    if (failure?.agent !== hashAgentSettings(agent)) return false;
    const { at: failedAtMs, count, ids } = failure;
    const backoffMs = Math.min(INITIAL_BACKOFF_MS * 3 ** (count - 1), MAX_BACKOFF_MS);
    const coversAllEntries = this.unit.entries.every(({ id }) => ids?.includes(id) ?? true);
    return coversAllEntries && Math.abs(Date.now() - failedAtMs) < backoffMs;
  }

  saveFailure(agent: Agent, cause: Omit<JobFailure, "count" | "at" | "work" | "agent">): void {
    const count = (this.readFailure()?.count ?? 0) + 1;
    this.failureFile.write({
      ...cause,
      count,
      at: Date.now(),
      work: this.unitDigest,
      agent: hashAgentSettings(agent),
    });
  }

  clearFailure(): void {
    this.failureFile.remove();
  }
}

const hashAgentSettings = (agent: Agent): string => hashHex(JSON.stringify(agent));
