import { readFileSync } from "node:fs";
import { ignoreMissingFile } from "./ignore-errors.ts";

/** Returns the undecoded arguments of this process, or undefined on a system without `/proc`. */
export const readRawArguments = (): Buffer[] | undefined =>
  ignoreMissingFile(() => readFileSync("/proc/self/cmdline", "latin1"))
    ?.split("\0")
    .slice(0, -1)
    .map((argument) => Buffer.from(argument, "latin1"));
