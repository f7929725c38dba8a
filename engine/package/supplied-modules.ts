// The modules that a suite imports from Squall. They are always this engine's: another copy would not share its state.
import { createRequire } from "node:module";
import { SuiteError } from "../core/errors.js";
import * as core from "../core/index.js";
import { suggest } from "../core/validate.js";
import * as squall from "../index.js";
import * as packs from "../packs/index.js";
import { packagePath } from "./info.js";

/** What loaders and promises ask of any module. */
const ASKED_OF_ANY = ["default", "then", "__esModule", "toJSON"];
const IN_CONTEXT = [
  "world",
  "handler",
  "invariant",
  "check",
  "watch",
  "measure",
  "maximize",
  "sometimes",
  "sequence",
  "start",
  "unsolved",
  "configure",
];

const isMissing = (key: string | symbol): key is string =>
  typeof key === "string" && !(key in {}) && !ASKED_OF_ANY.includes(key);

/** A suite runs as CommonJS, in which a wrong import would be `undefined` and fail somewhere else. */
function refusingOtherNames(name: string, exported: object): object {
  const fallback = new Proxy(
    {},
    {
      // The loader reads only what a module says that it has.
      has: (plain, key) => key in plain || isMissing(key),
      get(plain, key): unknown {
        if (!isMissing(key)) return Reflect.get(plain, key);
        const advice = IN_CONTEXT.includes(key)
          ? `A suite's body is given it: suite("name", ({ ${key} }) => { ... }).`
          : suggest(key, Object.keys(exported));
        throw new SuiteError(`${name} has no export "${key}". ${advice}`);
      },
    },
  );
  return Object.assign(Object.create(fallback) as object, exported);
}

const LOADED_MODULES = Object.fromEntries(
  Object.entries({ "squall-fuzz": squall, "squall-fuzz/core": core, "squall-fuzz/packs": packs }).map(
    ([name, exported]) => [name, refusingOtherNames(name, exported)],
  ),
);

let evm: object | undefined;

/** `more` goes among them, as a copy of this object would load the EVM. */
export function suppliedModules(more: Readonly<Record<string, object>>): Record<string, object> {
  return {
    ...more,
    ...LOADED_MODULES,
    // Only a suite that imports it pays for it. A suite's imports are synchronous, so it cannot be an `import()`.
    get "squall-fuzz/evm"(): object {
      const load = (): object => createRequire(import.meta.url)(packagePath("dist/lib/evm.js")) as object;
      return (evm ??= refusingOtherNames("squall-fuzz/evm", load()));
    },
  };
}
