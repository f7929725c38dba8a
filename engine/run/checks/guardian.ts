// Runs a check's shell command, and ends all of it when its own input closes. That happens however the worker ends.
import { spawn } from "node:child_process";

const GRACE_MILLISECONDS = 1000;

/** This process leads the group. */
const signalAll = (signal: NodeJS.Signals): void => void process.kill(-process.pid, signal);

const command = spawn(process.argv[2] ?? "", { shell: true, stdio: ["ignore", "inherit", "inherit"] });
let isEnding = false;

command.on("exit", (status, signal) => {
  if (isEnding) signalAll("SIGKILL");
  // It may have left a server behind it, which stays until the checks end.
  else process.send?.(signal ?? `status ${status}`, undefined, undefined, () => undefined);
});
process.on("SIGTERM", () => undefined);
process.stdin.resume().on("close", () => {
  isEnding = true;
  signalAll("SIGTERM");
  setTimeout(signalAll, command.exitCode === null && command.signalCode === null ? GRACE_MILLISECONDS : 0, "SIGKILL");
});
