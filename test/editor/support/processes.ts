import { execFileSync } from "node:child_process";

/** Without those that have ended and wait only to be reaped. */
export function livingProcesses() {
  return execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,stat=,args="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state = ""]) => !state.startsWith("Z"))
    .map(([pid, parent, , ...args]) => ({ pid: Number(pid), parent: Number(parent), command: args.join(" ") }));
}

export function processesUnder(pid: number, all = livingProcesses()): typeof all {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...processesUnder(child.pid, all)]);
}

export const survivorsOf = (earlier: readonly { pid: number }[]) =>
  livingProcesses().filter(({ pid }) => earlier.some((it) => it.pid === pid));
