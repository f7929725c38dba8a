import { CheckRunner } from "../../core/checks/runner.js";
import type { Suite } from "../../core/suite/suite.js";
import { allChainTools } from "../../chains/registry.js";
import { launch } from "./launch.js";
import { send } from "./send.js";

/** A check may talk to a server of any chain, whichever its suite is for. */
const secretKeys = new RegExp(
  allChainTools()
    .flatMap((tools) => tools.secretKeys?.source ?? [])
    .join("|"),
);

const environment = (): string[] => Object.values(process.env).filter((value) => value !== undefined);

/** A runner whose checks reach real servers and processes. */
export const checkerFor = (suite: Suite, folder: string, seed: number, interruption: AbortSignal): CheckRunner =>
  new CheckRunner(suite, seed, { send, launch: launch.bind(undefined, folder), secretKeys, environment }, interruption);
