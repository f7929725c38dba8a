// The work from which a profile-guided build of the sandbox learns. It leaves out the token that `npm run bench` times.
import { ChildProcess } from "node:child_process";
import { run } from "squall-fuzz";
import { ROOT } from "./figures.js";

// A worker writes its counts as it exits, which it does when it is disconnected and not when it is killed.
ChildProcess.prototype.kill = function (this: ChildProcess): boolean {
  if (this.connected) this.disconnect();
  return true;
};

const WORK = [
  ["examples/token", 300],
  ["examples/amm", 40],
  ["examples/lending", 20],
  ["examples/policy-bypass", 40],
  ["examples/ttl-archival", 100],
] as const;

for (const [folder, cases] of WORK)
  for (const guide of [true, false]) await run(ROOT + folder, { seed: 1, cases, guide, workers: 1, replay: false });
