import { CheckRunner } from "../../core/checks/runner.js";
import type { Suite } from "../../core/suite/suite.js";
import { SECRET_KEYS } from "../../chains/soroban/keys.js";
import { launch } from "./launch.js";
import { send } from "./send.js";

const environment = (): string[] => Object.values(process.env).filter((value) => value !== undefined);

/** A runner whose checks reach real servers and processes. */
export const checkerFor = (suite: Suite, folder: string, seed: number, interruption: AbortSignal): CheckRunner =>
  new CheckRunner(
    suite,
    seed,
    { send, launch: launch.bind(undefined, folder), secretKeys: SECRET_KEYS, environment },
    interruption,
  );
