import { arbitraryOf } from "../spec/arbitrary.js";
import { CONSTRUCTOR } from "../spec/contract-spec.js";
import type { Field, FunctionEntry } from "../spec/entries.js";
import type { Wasm } from "../wasm-file.js";
import type { Declarations } from "./declarations.js";
import { arbitrarySource, callerOf, isAsset, sampleSource } from "./guesses.js";
import { asKey, asMember, claimIdentifier, contractNameOf, quote } from "./source-text.js";

export interface SuiteLayout {
  /** The Wasm's path as the suite is to spell it. */
  readonly path: string;
  readonly types?: Declarations & { readonly module: string };
}

const HELPERS = ["amount", "anyValue", "days", "encode", "fc", "suite"];
const LOCALS = [
  "world",
  "handler",
  "invariant",
  "configure",
  "everyone",
  "admin",
  "actor",
  "args",
  "ledgers",
  "usdc",
  "eurc",
];
const ASSETS = ["usdc", "eurc"] as const;

/** A function that only calls other contracts may be a view. It is included: a handler too many hides no bug. */
export function stateChanging({ spec, exports }: Wasm): FunctionEntry[] {
  const changesState = ({ name }: FunctionEntry): boolean => Object.values(exports.get(name) ?? {}).includes(true);
  return spec.callable.filter(changesState).sort((left, right) => (left.name < right.name ? -1 : 1));
}

function handlerSource(entry: FunctionEntry, wasm: Wasm, contract: string): string[] {
  const reach = wasm.exports.get(entry.name);
  const caller = reach?.requiresAuth ? callerOf(entry.inputs) : undefined;
  const canDraw = ({ type }: Field): boolean => arbitraryOf(type, wasm.spec, [""]) !== undefined;
  const drawn = entry.inputs.filter((input) => input !== caller && canDraw(input));
  const sources = { asset: () => ASSETS[0], val: `encode(${contract}, "u32", 0)` };
  const given = entry.inputs
    .filter((input) => !drawn.includes(input))
    .map((input) => `${asKey(input.name)}: ${input === caller ? "actor" : sampleSource(input, wasm.spec, sources)}`);
  const passed =
    given.length > 0
      ? `{ ${[...given, ...(drawn.length > 0 ? ["...args"] : [])].join(", ")} }`
      : drawn.length > 0
        ? "args"
        : "";
  const parameters = drawn.length > 0 ? `${caller ? "actor" : "_"}, args` : caller ? "actor" : "";
  const fields = drawn.map((input) => `${asKey(input.name)}: ${arbitrarySource(input, contract, ASSETS)}`);
  const inline = `  args: () => fc.record({ ${fields.join(", ")} }),`;
  const args =
    inline.length <= 116
      ? [inline]
      : ["  args: () =>", "    fc.record({", ...fields.map((field) => `      ${field},`), "    }),"];
  return [
    ...(reach?.writes || reach?.requiresAuth
      ? []
      : ["// This one only calls other contracts. Remove it if it is a view."]),
    `handler(${quote(entry.name)}, {`,
    "  actors: everyone,",
    ...(drawn.length > 0 ? args : []),
    `  call: (${parameters}) => ${contract}${asMember(entry.name)}(${passed}),`,
    "});",
  ];
}

function deploymentSource(name: string, { spec }: Wasm, contract: string, { path, types }: SuiteLayout): string[] {
  const inputs = spec.functions.get(CONSTRUCTOR)?.inputs ?? [];
  let assetsUsed = 0;
  const sources = { asset: () => ASSETS[assetsUsed++ % ASSETS.length] as string, val: 'encode(usdc, "u32", 0)' };
  const fields = inputs.map((input) =>
    `${asKey(input.name)}: ${sampleSource(input, spec, sources)}`.replace(/^admin: admin$/, "admin"),
  );
  const generics = types ? `<${types.methods}, ${types.constructorArgs}>` : "";
  const start = `const ${contract} = world.deploy${generics}(${quote(name)}, ${quote(path)}`;
  if (inputs.length === 0) return [`${start});`];
  return ["// The constructor's arguments are guesses.", `${start}, {`, ...fields.map((field) => `  ${field},`), "});"];
}

/** A suite with a handler for each function that can change state. */
export function writeSuiteSource(file: string, wasm: Wasm, layout: SuiteLayout): string {
  const name = contractNameOf(file);
  const contract = claimIdentifier(name, new Set([...HELPERS, ...LOCALS]), false);
  const functions = stateChanging(wasm);
  const view = wasm.spec.callable.find(
    (it) => !functions.includes(it) && it.inputs.length === 0 && it.outputs[0] === "i128",
  );
  // A name that an actor or an asset has would clash with it.
  const deployedAs = /^(admin|alice|bob|USDC|EURC)$/.test(name) ? `${name}_contract` : name;
  const deployment = deploymentSource(deployedAs, wasm, contract, layout);
  const handlers = functions.flatMap((entry) => ["", ...handlerSource(entry, wasm, contract)]);
  const code = [...deployment, ...handlers].join("\n").replace(/"(?:[^"\\]|\\.)*"|\/\/.*/g, "");
  const uses = (identifier: string, follower = "(?!:)"): boolean =>
    new RegExp(`(?<![.\\w])${identifier}\\b${follower}`).test(code);
  const assets = ASSETS.filter((asset) => uses(asset) || functions.some(({ inputs }) => inputs.some(isAsset)));
  const body = [
    '// If the contract refuses bad input with panic!, add panics: "reject".',
    'configure({ steps: [1, 30], auth: "strict" });',
    "",
    'const everyone = world.actors("admin", "alice", "bob");',
    ...(uses("admin") ? ["const [admin] = everyone;"] : []),
    ...assets.map(
      (asset) => `const ${asset} = world.asset(${quote(asset.toUpperCase())}).fund(everyone, 1_000_000_0000000n);`,
    ),
    ...deployment,
    ...handlers,
    "",
    "// Say what must always hold. Until then only traps and limits are looked for, and a quiet run is inconclusive.",
    `// invariant("never negative", () => ${contract}${asMember(view?.name ?? "total")}() >= 0n);`,
  ];
  const { types } = layout;
  return [
    `import { ${HELPERS.filter((helper) => helper === "suite" || uses(helper, "[.(]")).join(", ")} } from "squall-fuzz";`,
    ...(types ? [`import type { ${types.methods}, ${types.constructorArgs} } from ${quote(types.module)};`] : []),
    "",
    `suite(${quote(name)}, ({ world, handler, invariant, configure }) => {`,
    ...body.map((line) => line && `  ${line}`),
    "});",
    "",
  ].join("\n");
}
