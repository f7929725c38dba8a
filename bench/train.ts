// The work from which a profile-guided build of the sandbox learns. It leaves out the token that `npm run bench` times.
import { run } from "squall-fuzz";
import { ROOT } from "./figures.js";

const WORK = [
  ["examples/token", 300],
  ["examples/amm", 40],
  ["examples/lending", 20],
  ["examples/policy-bypass", 40],
  ["examples/ttl-archival", 100],
] as const;

for (const [folder, cases] of WORK)
  for (const guide of [true, false]) await run(ROOT + folder, { seed: 1, cases, guide, workers: 1, replay: false });
