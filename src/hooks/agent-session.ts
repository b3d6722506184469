import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Repo } from "../git/repo.ts";
import { isSystemError } from "../system/errors.ts";
import { listDirectoryNames } from "../system/ignore-errors.ts";
import { defineStateFile } from "../system/local-state.ts";
import { OPAQUE_FORMAT } from "../system/state-encoding.ts";

/**
 * One directory per agent session. It has an empty file for each delivered notification, and the
 * stamp `seen`, which `hooks/agent-guard` reads.
 */
export const sessionStore = defineStateFile({
  name: "gsd/sessions/*",
  scope: "repository",
  retention: "cache",
  containsEntryText: false,
  format: OPAQUE_FORMAT,
  consequence:
    "a running session is notified again of open overrides, and not of one that was just withdrawn",
});

/** Tracks the notifications delivered to one agent session. */
export class AgentSession {
  private readonly directory: string;

  constructor(repo: Repo, sessionKey: string) {
    this.directory = sessionStore.getFile(repo, basename(sessionKey)).path;
  }

  listDeliveredKeys(): string[] {
    return listDirectoryNames(this.directory);
  }

  /**
   * Marks `notificationKey` as delivered. Returns false if it already was: the hooks of parallel
   * tool calls race for it.
   */
  claimNotification(notificationKey: string): boolean {
    return this.writeStateFile(notificationKey, "", "wx");
  }

  /** Marks `notificationKey` as undelivered. Returns true if its file was deleted. */
  releaseNotification(notificationKey: string): boolean {
    try {
      rmSync(join(this.directory, notificationKey));
      return true;
    } catch (error) {
      if (isSystemError(error, "ENOENT", "EROFS", "EACCES")) return false;
      throw error;
    }
  }

  /** The hook script does not start Node while the ledger's state equals `state`. */
  saveSeenState(state: string): void {
    this.writeStateFile("seen", `${state}\n`, "w");
  }

  /** Returns false only on EEXIST: any other error must not suppress a notification. */
  private writeStateFile(name: string, content: string, flag: string): boolean {
    try {
      mkdirSync(this.directory, { recursive: true });
      writeFileSync(join(this.directory, name), content, { flag });
      return true;
    } catch (error) {
      return !isSystemError(error, "EEXIST");
    }
  }
}
