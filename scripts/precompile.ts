import { setFlagsFromString } from "node:v8";
import { compileBundle, writeBytecode } from "../src/bin/bytecode.ts";

/** The frequently run bundles. Bytecode for every bundle would double the installed size. */
const HOT_BUNDLE_PATHS = [
  ...["bin-main", "triage-built-in", "commands-triage", "system-zod"],
  ...["capture", "record", "steer", "list", "status", "passport"].map((name) => `commands-${name}`),
  ...["next", "done", "hook", "agent-hook"].map((name) => `commands-${name}`),
].map((name) => `dist/${name}.cjs`);

/**
 * Caches the bytecode of `HOT_BUNDLE_PATHS`, because compilation is much of a short command's run
 * time.
 */
export function precompileBundles(): void {
  // By default V8 compiles a function at its first call, and caches only compiled functions.
  setFlagsFromString("--no-lazy");
  const scripts = new Map(HOT_BUNDLE_PATHS.map((file) => [file, compileBundle(file)]));
  // V8 accepts cached bytecode only under the flags that it was created with.
  setFlagsFromString("--lazy");
  for (const [file, script] of scripts) writeBytecode(file, script);
}
