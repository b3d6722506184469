import { simpleGit, type SimpleGit, type SimpleGitOptions } from "simple-git";
import { getErrorMessage } from "../system/errors.ts";
import { DURABLE_WRITE_SETTINGS } from "./config-args.ts";
import { parseTransferFailure, type TransferFailure } from "./failures.ts";
import { listRemoteUrls } from "./remote-config.ts";
import type { Repo } from "./repo.ts";

/* The git commands that connect to a remote: `fetch`, `push` and `ls-remote`. */

export type TransferProgressListener = (
  stage: string,
  completedCount: number,
  totalCount: number,
) => void;

/** Long enough to type a passphrase. */
const INACTIVITY_TIMEOUT_MS = 120_000;
const QUERY_TIMEOUT_MS = 10_000;

/**
 * Fetches and pushes one ref of a configured remote. Each method resolves to the failure, or to
 * undefined on success.
 */
export class RemoteClient {
  readonly name: string;
  private readonly git: SimpleGit;

  constructor(repo: Repo, name: string, onProgress?: TransferProgressListener) {
    // With `mirror` set, git would force-push every ref.
    const config = [
      ...DURABLE_WRITE_SETTINGS,
      "fetch.fsckObjects=true",
      `remote.${name}.mirror=false`,
    ];
    this.name = name;
    this.git = createClient(repo, {
      config,
      timeout: { block: INACTIVITY_TIMEOUT_MS },
      progress: ({ stage, processed, total }) => onProgress?.(stage, processed, total),
    });
  }

  /** Updates only `localRef`, regardless of the remote's configured refspecs. */
  fetch(ref: string, localRef: string): Promise<TransferFailure | undefined> {
    const restrictionFlags = ["--refmap=", "--no-tags", "--no-prune", "--no-recurse-submodules"];
    const fetchFlags = ["--no-filter", "--no-write-fetch-head", "--no-auto-gc"];
    return this.runTransfer("fetch", [
      ...restrictionFlags,
      ...fetchFlags,
      "--",
      this.name,
      `+${ref}:${localRef}`,
    ]);
  }

  /** Never forces, so the remote accepts only a fast-forward. */
  push(commit: string, ref: string): Promise<TransferFailure | undefined> {
    const restrictionFlags = ["--no-verify", "--no-follow-tags", "--recurse-submodules=no"];
    return this.runTransfer("push", [...restrictionFlags, "--", this.name, `${commit}:${ref}`]);
  }

  private runTransfer(
    direction: TransferFailure["direction"],
    args: string[],
  ): Promise<TransferFailure | undefined> {
    return this.git.raw([direction, "--progress", ...args]).then(
      () => undefined,
      (error: unknown) => parseTransferFailure(direction, getErrorMessage(error)),
    );
  }
}

/**
 * Returns the commit of `ref` at each fetch and push URL of the remote `name` that has it.
 * `isComplete` is false if a URL failed or did not answer within `QUERY_TIMEOUT_MS`.
 */
export async function readRemoteRefs(
  repo: Repo,
  name: string,
  ref: string,
): Promise<{ commits: string[]; isComplete: boolean }> {
  const urls = [...listRemoteUrls(repo, name, "fetch"), ...listRemoteUrls(repo, name, "push")];
  const env = { ...repo.env, GIT_TERMINAL_PROMPT: "0" };
  const client = createClient({ ...repo, env }, { timeout: { block: QUERY_TIMEOUT_MS } });
  const results = await Promise.allSettled(
    Array.from(new Set(urls), (url) => client.raw(["ls-remote", "--", url, ref])),
  );
  return {
    commits: results.flatMap((result) =>
      result.status === "fulfilled" ? (/^[0-9a-f]+(?=\t)/.exec(result.value)?.[0] ?? []) : [],
    ),
    isComplete: results.every(({ status }) => status === "fulfilled"),
  };
}

function createClient(repo: Repo, options: Partial<SimpleGitOptions>): SimpleGit {
  const env = Object.fromEntries(
    Object.entries({ ...repo.env, LC_ALL: "C" }).filter(([, value]) => value !== undefined),
  );
  return simpleGit({
    ...options,
    baseDir: repo.cwd,
    // Connecting to the remote needs the user's own environment and configuration.
    allowEnvironment: Object.keys(env),
    allowConfig: [
      ...repo.config.keys(),
      ...(options.config ?? []).map((setting) => setting.replace(/=[^=]*$/, "")),
    ],
    unsafe: { allowUnsafeConfigEnvCount: true, allowAbbreviatedOptions: true },
    // A killed git process has no exit code, which simple-git would treat as success.
    errors: (error, { exitCode }) => error ?? (exitCode === 0 ? undefined : Buffer.from(" ")),
  }).env(env);
}
