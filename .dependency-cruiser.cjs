// The import rules of docs/architecture.md.
const forbid = (name, comment, from, to) => ({ name, comment, severity: "error", from, to });

module.exports = {
  forbidden: [
    forbid(
      "core-knows-no-chain",
      "The core sees a chain only through its own interface.",
      { path: "^engine/core/" },
      {
        path: "^engine/",
        pathNot: "^engine/(core/|protocol/report\\.ts$)",
      },
    ),
    forbid(
      "core-does-no-io",
      "These of Node's modules only compute.",
      { path: "^engine/core/" },
      {
        dependencyTypes: ["core"],
        pathNot: "^(node:)?(assert|async_hooks|crypto|path|url|util)$",
      },
    ),
    forbid(
      "core-libraries",
      "A new library in the core must know no chain and do no I/O.",
      { path: "^engine/core/" },
      {
        path: "^node_modules/",
        pathNot: "^node_modules/(fast-check|pure-rand|zod|ms|fastest-levenshtein)/",
      },
    ),
    forbid(
      "protocol-is-data",
      "It may name the engine's types, and run none of its code.",
      { path: "^engine/protocol/" },
      {
        path: "^engine/(?!protocol/)",
        dependencyTypesNot: ["type-only"],
      },
    ),
    forbid(
      "chain-knows-no-consumer",
      "An adapter knows nothing of processes or terminals.",
      { path: "^engine/chains/soroban/" },
      {
        path: "^engine/(run|cli|packs|services)/",
      },
    ),
    forbid(
      "nothing-imports-the-cli",
      "It is one consumer of the engine.",
      { path: "^engine/(?!cli/)" },
      { path: "^engine/cli/" },
    ),
    forbid(
      "packs-use-the-public-api",
      "If a pack needs more, the public API lacks something.",
      { path: "^engine/packs/" },
      {
        path: "^engine/",
        pathNot: "^engine/(packs/|index\\.ts$|core/index\\.ts$)",
      },
    ),
    forbid(
      "universal-checks-know-no-chain",
      "They see one through a payment adapter.",
      { path: "^engine/packs/x402/universal/" },
      { pathNot: "^engine/(packs/x402/universal/|core/index\\.ts$)" },
    ),
    forbid(
      "intent-templates-know-no-chain",
      "They see one through a bridge adapter.",
      { path: "^engine/packs/intents/universal/" },
      { pathNot: "^(engine/(packs/intents/universal/|core/index\\.ts$)|(node:)?util$)" },
    ),
    forbid(
      "only-the-client-knows-the-editor",
      "",
      { pathNot: "^client/" },
      { path: ["^vscode$", "^node_modules/vscode/", "^node_modules/@types/vscode/"] },
    ),
    forbid(
      "viewer-runs-in-a-browser",
      "It draws a report and nothing else, so that the editor's panel can use it too.",
      { path: "^(webview|engine/wording)/" },
      { pathNot: "^(webview/|engine/wording/|node_modules/)", dependencyTypesNot: ["type-only"] },
    ),
    forbid(
      "the-client-runs-no-engine",
      "A suite's code, or a crash of the sandbox, must never reach the extension host.",
      { path: "^client/" },
      { path: "^engine/(?!protocol/|wording/|terminal/)", dependencyTypesNot: ["type-only"] },
    ),
    forbid(
      "the-server-runs-no-suite",
      "It works in an untrusted workspace.",
      { path: "^server/" },
      { path: "^engine/run/(loader|worker-process)\\.ts$", reachable: true },
    ),
    forbid(
      "only-the-checker-loads-the-compiler",
      "TypeScript is slow to load, so a run has it only in the process that checks types.",
      { path: "^engine/", pathNot: "^engine/run/type-check/checker/" },
      { path: ["^node_modules/typescript/", "^engine/run/type-check/checker/"], dependencyTypesNot: ["type-only"] },
    ),
    forbid(
      "the-checker-runs-no-engine",
      "It reads source text, and is bundled apart.",
      { path: "^engine/run/type-check/checker/" },
      {
        path: "^engine/",
        pathNot: "^engine/run/type-check/(checker/|(messages|input-file|near-miss)\\.ts$)",
        dependencyTypesNot: ["type-only"],
      },
    ),
    forbid(
      "one-file-knows-the-toolkit",
      "It is no longer maintained, and must be easy to replace.",
      { pathNot: "^webview/panel/toolkit\\.tsx$" },
      { path: "@vscode/webview-ui-toolkit" },
    ),
    forbid(
      "no-cycles",
      "",
      { path: "^(engine|webview|server|client)/" },
      { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    ),
    forbid(
      "declares-what-it-imports",
      "",
      { path: "^engine/" },
      { dependencyTypes: ["npm-no-pkg", "unknown"], dependencyTypesNot: ["type-only"] },
    ),
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default"] },
  },
};
