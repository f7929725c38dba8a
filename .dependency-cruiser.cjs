// The import rules of docs/contributing/architecture.md.
const forbid = (name, comment, from, to) => ({ name, comment, severity: "error", from, to });

module.exports = {
  forbidden: [
    forbid(
      "core-knows-no-chain",
      "The core sees a chain only through its own interface.",
      { path: "^engine/core/" },
      {
        path: "^engine/",
        pathNot: "^engine/(core/|protocol/(report|mutation)\\.ts$|contract/interface\\.ts$)",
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
      { path: "^engine/(?!protocol/)", dependencyTypesNot: ["type-only"] },
    ),
    forbid(
      "the-port-knows-only-the-core",
      "Chains lie below it, and inference above it.",
      { path: "^engine/contract/" },
      { path: "^engine/(?!contract/|core/|protocol/)" },
    ),
    forbid(
      "inference-knows-only-the-port",
      "What it learns of one chain's contracts, it can learn of another's.",
      { path: "^engine/infer/" },
      { path: "^engine/(?!infer/|contract/|core/|protocol/|wording/)" },
    ),
    forbid(
      "chains-lie-below",
      "A chain is opened by the runner, and judged by the packs.",
      { path: "^engine/chains/" },
      { path: "^engine/(run/|repro/|cli/|packs/|services/|terminal/|index\\.ts$)" },
    ),
    forbid(
      "chains-do-not-infer",
      "Only a chain's public index hands on what inference offers. The table of words is for all.",
      { path: "^engine/chains/", pathNot: "^engine/chains/[^/]+/index\\.ts$" },
      { path: "^engine/infer/(?!words/)" },
    ),
    forbid(
      "chains-know-no-other",
      "What two chains share belongs in the port.",
      { path: "^engine/chains/([^/]+)/" },
      { path: "^engine/chains/", pathNot: "^engine/chains/$1/" },
    ),
    forbid(
      "the-runner-knows-no-chain",
      "It has a suite's driver, and the registry.",
      { path: "^engine/run/" },
      { path: "^engine/(chains/[^/]+/|index\\.ts$)" },
    ),
    forbid(
      "results-know-no-chain",
      "A report, a repro and their views are the same for every chain.",
      { path: "^(engine/(protocol|repro|terminal|wording)|webview)/" },
      { path: "^engine/chains/" },
    ),
    forbid(
      "nothing-imports-the-cli",
      "It is one consumer of the engine.",
      { path: "^engine/(?!cli/)" },
      { path: "^engine/cli/" },
    ),
    forbid(
      "packs-never-reach-the-runner",
      "The runner loads packs, so that would close a circle.",
      { path: "^engine/packs/" },
      { path: "^engine/run/", reachable: true },
    ),
    forbid(
      "packs-use-the-public-api",
      "A pack has what a suite has, the port and inference. If it needs more, one of those lacks something.",
      { path: "^engine/packs/" },
      { path: "^engine/", pathNot: "^engine/(packs/|infer/|(core|contract|chains/.+)/index\\.ts$)" },
    ),
    forbid(
      "detectors-know-no-chain",
      "They see one through the port, or through a payment adapter.",
      { path: "^engine/packs/(detectors|intents|x402/universal)/" },
      { path: "^engine/chains/", reachable: true },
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
    enhancedResolveOptions: {
      exportsFields: ["exports"],
      conditionNames: ["import", "node", "default"],
      mainFields: ["main", "types"],
    },
  },
};
