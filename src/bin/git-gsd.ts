#!/usr/bin/env node
import { join } from "node:path";
import { compileBundle } from "./bytecode.ts";
import { isNodeSupported, reportUnsupportedNode } from "./node-version.ts";

/* Loads the built bundles, each with its bytecode if it exists for this Node version. */

const moduleCache = new Map<string, { exports: unknown }>();

function loadModule(specifier: string): unknown {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- this function replaces `require`
  if (!specifier.startsWith("./")) return require(specifier);
  const cachedModule = moduleCache.get(specifier);
  if (cachedModule) return cachedModule.exports;
  const bundlePath = join(__dirname, specifier);
  const module = { exports: {} };
  moduleCache.set(specifier, module);
  compileBundle(bundlePath).runInThisContext()(
    module.exports,
    loadModule,
    module,
    bundlePath,
    __dirname,
  );
  return module.exports;
}

if (isNodeSupported()) loadModule("./bin-main.cjs");
else reportUnsupportedNode(process.argv[2]);
