import type { ProcessContext } from "../system/process-context.ts";
import { runGit } from "./run.ts";

/* Reads the local configuration of remotes. `remote-client.ts` connects to them. */

/** Returns the name of every remote, in one process and without opening the repository. */
export const readRemoteNames = (context: ProcessContext): string[] =>
  runGit(context, ["remote"]).split("\n").filter(Boolean);

/** Returns the URLs that git uses for `direction`: one to fetch from, or each that it pushes to. */
export function listRemoteUrls(
  context: ProcessContext,
  name: string,
  direction: "fetch" | "push",
): string[] {
  const options = direction === "push" ? ["--push", "--all"] : [];
  return runGit(context, ["remote", "get-url", ...options, "--", name]).split("\n");
}
