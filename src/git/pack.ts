import { getBooleanSetting } from "../model/settings.ts";
import { buildShellArgv } from "../system/shell.ts";
import { spawnDetached } from "../system/subprocess.ts";
import type { Repo } from "./repo.ts";

/** The commands outlive this process, so a shell has to run them in order. */
const PACK_SCRIPT = `echo "$1" | git pack-objects -q --revs --unpacked --local --non-empty \\
  --delta-base-offset "$2/objects/pack/pack" && git prune-packed -q && git gc --auto --quiet`;

/**
 * Packs the loose objects of `ref` in a detached process, unless `gc.auto` is 0 or
 * `maintenance.auto` is false.
 */
export function packObjectsInBackground(repo: Repo, ref: string): void {
  const { config, commonDir } = repo;
  if (config.get("gc.auto") === "0" || !getBooleanSetting(config, "maintenance.auto", true)) return;
  spawnDetached(repo, buildShellArgv(PACK_SCRIPT, "sh", ref, commonDir));
}
