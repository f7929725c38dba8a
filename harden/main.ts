// Runs one profile of the hardening campaign. docs/contributing/reliability.md says what it holds the engine to.
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Argument, Command, Option } from "commander";
import pLimit from "p-limit";
import { ROOT } from "../bench/figures.js";
import { version } from "../engine/package/info.js";
import { runChild } from "./child.js";
import type { Examination } from "./examine.js";
import { EXCESSES, tryExcess } from "./limits.js";
import { type ProfileName, PROFILES, SEED } from "./profiles.js";
import { buildSanitized, sanitizerFaults } from "./sanitizer.js";
import { soakArguments, soakOrders, takeSoakLock } from "./soak.js";
import { type TargetName, TARGETS } from "./target.js";

interface Part extends Partial<Omit<Examination, "failures">> {
  readonly faults: readonly string[];
}

/** One input may take this long. */
const HANG_MILLISECONDS = 30_000;

const command = new Command("npm run harden --")
  .addArgument(new Argument("<profile>").choices(Object.keys(PROFILES)))
  .addOption(new Option("--only <part...>", "run only these").choices([...TARGETS, "limits", "soak"]))
  .option("--out <folder>", "for the report and the failures (default: build/harden/PROFILE)")
  .parse();
const name = command.args[0] as ProfileName;
const { only, out = join(ROOT, "build/harden", command.args[0] ?? "") } = command.opts<{
  only?: string[];
  out?: string;
}>();
const profile = PROFILES[name];
const failures = join(out, "failures");
const isChosen = (part: string): boolean => only?.includes(part) ?? true;

if (isChosen("soak"))
  await takeSoakLock().catch((error: unknown) => command.error(`error: ${(error as Error).message}`, { exitCode: 2 }));
const env = profile.isSanitized ? buildSanitized() : {};
rmSync(failures, { recursive: true, force: true });
mkdirSync(failures, { recursive: true });
const started = performance.now();
const deadline = started + profile.minutes * 60_000;

async function examineApart(target: TargetName): Promise<Part> {
  const input = join(failures, `${target}-last.input`);
  const result = join(out, `${target}.result`);
  const isHung = (): boolean =>
    Date.now() - (statSync(input, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) > HANG_MILLISECONDS;
  const { output, faults } = await runChild(
    ["--import", "tsx", "harden/target-process.ts", target, name, input, result],
    { env, deadline, isHung },
  );
  faults.push(...sanitizerFaults(output));
  if (!existsSync(result)) {
    writeFileSync(join(failures, `${target}-last.txt`), [...faults, output].join("\n"));
    return { faults: [...faults, `it did not finish: ${output.slice(-2000)}`] };
  }
  const { failures: found, ...counts } = JSON.parse(readFileSync(result, "utf8")) as Examination;
  for (const file of [input, result]) rmSync(file);
  for (const failure of found) {
    writeFileSync(join(failures, `${target}-${failure.case}.input`), Buffer.from(failure.input, "base64"));
    writeFileSync(join(failures, `${target}-${failure.case}.txt`), `${failure.reason}\n`);
  }
  return { ...counts, faults: [...faults, ...found.map((it) => `case ${it.case}: ${it.reason}`)] };
}

async function soak(order: readonly string[]): Promise<Part> {
  const { status, output, faults } = await runChild(soakArguments(order), { env, deadline });
  const passed = Number(/^ℹ pass (\d+)/m.exec(output)?.[1] ?? 0);
  const isPassed = status === 0 && passed > 0 && /^ℹ fail 0$/m.test(output);
  return {
    cases: passed,
    faults: [...faults, ...sanitizerFaults(output), ...(isPassed ? [] : [`a test failed: ${output.slice(-4000)}`])],
  };
}

const work: (readonly [string, () => Promise<Part>])[] = [
  ...(isChosen("soak") ? soakOrders(profile) : []).map(
    (order) => [`soak of ${order.join(", ")}`, () => soak(order)] as const,
  ),
  ...TARGETS.filter(isChosen).map((target) => [target, () => examineApart(target)] as const),
  ...(isChosen("limits") ? EXCESSES : []).map(
    (it) => [`limit of ${it.file}`, async () => ({ faults: await tryExcess(it) })] as const,
  ),
];
const secondsSince = (start: number): number => Math.round((performance.now() - start) / 100) / 10;
async function runPart([title, run]: (typeof work)[number]): Promise<Part> {
  const begun = performance.now();
  const part = { name: title, ...(await run()), seconds: secondsSince(begun) };
  const counts = part.accepted === undefined ? "" : `: ${part.accepted} accepted, ${part.refused ?? 0} refused`;
  console.log(
    [`${part.faults.length > 0 ? "✗" : "✓"} ${title}${counts} (${part.seconds} s)`, ...part.faults].join("\n"),
  );
  return part;
}

const limit = pLimit(availableParallelism());
const parts = await Promise.all(work.map((it) => limit(() => runPart(it))));
const status = parts.some(({ faults }) => faults.length > 0) ? "failed" : "passed";
const report = {
  format: "squall-harden-v1",
  version,
  profile: name,
  only,
  seed: SEED,
  status,
  seconds: secondsSince(started),
  parts,
};
writeFileSync(join(out, "report.json"), `${JSON.stringify(report, null, 2)}\n`);
console.log(`${name} ${status} in ${report.seconds} s. The report is in ${out}.`);
process.exitCode = status === "passed" ? 0 : 1;
