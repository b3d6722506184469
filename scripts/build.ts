import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { build, type Plugin } from "esbuild";
import manifest from "../package.json" with { type: "json" };
import { precompileBundles } from "./precompile.ts";
import { formatLicenceNotices } from "./licence-notices.ts";
import { renderManPage } from "./manual/man-page.ts";

const BIN_SOURCE = resolve("src/bin/git-gsd.ts");
/** The entry point reports an unsupported Node, so an old one must be able to parse it. */
const BIN_TARGET = "node8";

const minNodeVersion = /^>=(\d+(?:\.\d+){0,2})$/.exec(manifest.engines.node)?.[1];
if (!minNodeVersion)
  throw new Error(`engines.node is '${manifest.engines.node}'; expected >=VERSION`);

/**
 * To minimize start-up time, each `import()` of a project module becomes one self-contained
 * CommonJS bundle: a command loads only its own code, and never Node's slower ES module loader.
 * Modules are therefore duplicated across bundles, so they must hold no state and not rely on
 * `instanceof`.
 */
const getBundleName = (source: string): string =>
  source === BIN_SOURCE
    ? "git-gsd"
    : relative("src", source).replace(/\.ts$/, "").replaceAll("/", "-");

const sources = new Set([BIN_SOURCE, resolve("src/bin/main.ts")]);
const inputs = new Set<string>();

/** Modules with a large library, which several bundles import statically. Each is bundled once. */
const SHARED_MODULES = ["install/managed-files/markdown-quoting.ts", "system/zod.ts"].map((path) =>
  resolve("src", path),
);

const splitAtDynamicImportsPlugin: Plugin = {
  name: "split-at-dynamic-imports",
  setup(bundler) {
    bundler.onResolve({ filter: /^\..*\.ts$/ }, ({ kind, path, resolveDir }) => {
      const source = resolve(resolveDir, path);
      if (kind !== "dynamic-import" && !SHARED_MODULES.includes(source)) return undefined;
      sources.add(source);
      return { path: `./${getBundleName(source)}.cjs`, external: true, sideEffects: false };
    });
  },
};

/**
 * Marks every library as free of side effects, whatever its manifest declares, so that unused
 * imports are dropped.
 */
const dropUnusedLibrariesPlugin: Plugin = {
  name: "drop-unused-libraries",
  setup(bundler) {
    bundler.onResolve({ filter: /^[^.]/ }, async ({ path, importer, kind, resolveDir }) => {
      if (!importer.startsWith(resolve("src"))) return undefined;
      return { ...(await bundler.resolve(path, { kind, resolveDir })), sideEffects: false };
    });
  },
};

rmSync("dist", { recursive: true, force: true });
for (let builtCount = 0; builtCount < sources.size;) {
  const isBin = builtCount === 0;
  const batch = isBin ? [BIN_SOURCE] : [...sources].slice(builtCount);
  builtCount += batch.length;
  const { metafile } = await build({
    entryPoints: batch.map((source) => ({ in: source, out: getBundleName(source) })),
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    bundle: true,
    platform: "node",
    target: isBin ? BIN_TARGET : `node${minNodeVersion}`,
    define: { MIN_NODE_VERSION: JSON.stringify(minNodeVersion) },
    format: "cjs",
    mainFields: ["module", "main"],
    alias: {
      // graceful-fs patches all of `fs` on load, to queue file opens; a single lock does not need
      // that.
      "graceful-fs": "node:fs",
    },
    supported: { "dynamic-import": false },
    minify: true,
    legalComments: "none",
    metafile: true,
    plugins: [splitAtDynamicImportsPlugin, dropUnusedLibrariesPlugin],
  });
  for (const input of Object.keys(metafile.inputs)) inputs.add(input);
}
precompileBundles();
chmodSync("dist/git-gsd.cjs", 0o755);
writeFileSync("dist/THIRD-PARTY-LICENCES.txt", formatLicenceNotices([...inputs]));
writeFileSync("dist/git-gsd.1", renderManPage());
