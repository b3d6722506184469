/** The directories of `src`. Each may import only from those after it. */
const LAYERS = [
  ...["bin", "cli", "commands", "terminal"],
  ...["redact", "install", "hooks", "status", "jobs", "units", "reconcile", "triage"],
  ...["spool", "overrides", "records", "transaction"],
  ...["agents", "ledger", "secrets", "plan", "git", "model", "system"],
];

const matchLayers = (layers) => `^src/(${layers.join("|")})/`;

export default {
  forbidden: [
    { name: "no-import-cycle", from: {}, to: { circular: true } },
    {
      name: "unknown-layer",
      from: { path: "^src/" },
      to: { path: "^src/", pathNot: matchLayers(LAYERS) },
    },
    ...LAYERS.slice(1).map((layer, index) => ({
      name: `${layer}-imports-higher-layer`,
      from: { path: matchLayers([layer]) },
      to: { path: matchLayers(LAYERS.slice(0, index + 1)) },
    })),
    {
      name: "only-git-builds-git-commands",
      from: { path: "^src/", pathNot: matchLayers(["git"]) },
      to: { path: "^src/git/run\\.ts$|/simple-git/" },
    },
    {
      name: "only-system-starts-processes",
      from: { path: "^src/", pathNot: matchLayers(["system"]) },
      to: { path: "^(node:)?child_process$" },
    },
  ].map((rule) => ({ ...rule, severity: "error" })),
  // Imports of types and dynamic imports count too.
  options: { tsPreCompilationDeps: true, doNotFollow: { path: "node_modules" } },
};
