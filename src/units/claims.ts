import { existsSync } from "node:fs";
import { isCurrentBranch } from "../git/branch-renames.ts";
import { requireWorkTreeRoot, type Repo } from "../git/repo.ts";
import { listWorktreeGitDirs } from "../git/worktrees.ts";
import { GsdError } from "../system/errors.ts";
import { defineStateFile, type StateFile, type StateValue } from "../system/local-state.ts";
import { createJsonFormat } from "../system/state-encoding.ts";
import * as z from "../system/zod.ts";
import {
  baselineStore,
  hasBaseline,
  readBaseline,
  removeBaseline,
} from "../transaction/baseline.ts";
import { UNIT_DEFINITIONS } from "./definitions/index.ts";
import { UNIT_TYPES, type Unit } from "./model.ts";

/**
 * A worktree's claim on a unit. It is stored in, and removed with, the worktree's git directory.
 */
export const claimStore = defineStateFile({
  name: "gsd/unit.json",
  scope: "worktree",
  retention: "persistent",
  containsEntryText: true,
  format: createJsonFormat(() =>
    z.object({
      unit: z.object({
        type: z.enum(UNIT_TYPES),
        target: z.string(),
        entries: z.array(z.object({ id: z.string(), text: z.string() })),
      }) satisfies z.ZodMiniType<Unit>,
      root: z.string(),
      gitDir: z.string(),
      branch: z.optional(z.string()),
      /** The digest of the edits that the last `done` rejected. */
      refused: z.optional(z.string()),
    }),
  ),
  consequence: baselineStore.consequence,
  redact: (file, { entryId }): void => removeEntryFromClaim(file, entryId),
});
export type Claim = StateValue<typeof claimStore>;

export const readClaim = ({ gitDir }: Pick<Repo, "gitDir">): Claim | undefined =>
  hasBaseline(gitDir) ? claimStore.getFile({ gitDir }).read() : undefined;

/**
 * Returns true if the claim's branch is the current branch. A claim made on a detached HEAD matches
 * any branch.
 */
export const isOnClaimBranch = ({ branch }: Claim, repo: Repo): boolean =>
  branch === undefined || isCurrentBranch(repo, branch);

/** Returns the unit claimed in this worktree on the current branch. */
export function getClaimedUnit(repo: Repo): Unit | undefined {
  const claim = readClaim(repo);
  return claim && isOnClaimBranch(claim, repo) ? claim.unit : undefined;
}

/**
 * Throws `headless` if `GSD_UNIT` is set. A headless agent still reads the repository's
 * instructions, which tell it to run `next` and `done`.
 */
export function assertNotHeadless({ env }: Repo): void {
  if (!env.GSD_UNIT) return;
  throw new GsdError({
    code: "headless",
    message: "git-gsd started this agent, and assigns and validates its units itself",
    hint: "finish what the prompt asks, then exit",
  });
}

export const listOtherWorktreeClaims = (repo: Repo): Claim[] =>
  listWorktreeGitDirs(repo)
    .filter((gitDir) => gitDir !== repo.gitDir)
    .flatMap((gitDir) => readClaim({ gitDir }) ?? [])
    .filter(({ root }) => existsSync(root));

export function writeClaim(repo: Repo, unit: Unit, rejectedDigest?: string): void {
  const { gitDir, branch } = repo;
  claimStore.getFile(repo).write({
    // A claim that is updated keeps the keys of other versions.
    ...readClaim(repo),
    unit,
    root: requireWorkTreeRoot(repo),
    gitDir,
    branch,
    refused: rejectedDigest,
  });
}

/**
 * Moves the claim to the current branch if HEAD is still the baseline's commit. A new branch
 * inherits the unit's edits, so they must still be validated there.
 */
export function moveClaimToNewBranch(repo: Repo): void {
  const claim = readClaim(repo);
  if (claim && !isOnClaimBranch(claim, repo) && readBaseline(repo)?.head === repo.head)
    writeClaim(repo, claim.unit, claim.refused);
}

export function releaseClaim({ gitDir }: Pick<Repo, "gitDir">): void {
  removeBaseline(gitDir);
  claimStore.getFile({ gitDir }).remove();
}

/**
 * Removes the entry `id` from the claim, or releases the claim if its unit `requiresAllEntries`.
 */
function removeEntryFromClaim(file: StateFile<Claim>, id: string | undefined): void {
  const claim = file.read();
  if (!claim?.unit.entries.some((entry) => entry.id === id)) return;
  const { unit } = claim;
  if (UNIT_DEFINITIONS[unit.type].requiresAllEntries) return releaseClaim(file);
  const entries = unit.entries.filter((entry) => entry.id !== id);
  file.write({ ...claim, unit: { ...unit, entries } });
}
