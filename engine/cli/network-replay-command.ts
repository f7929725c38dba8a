import { SuiteError } from "../core/errors.js";
import { type NetworkDeed, type NetworkReplayOptions, replayOnNetwork } from "../services/network-replay.js";
import { type Colors, colorsFor, table } from "../terminal/text.js";
import { clipped, counted, printable } from "../wording/text.js";
import { EXIT } from "./exit-status.js";

export interface NetworkReplayFlags extends Omit<NetworkReplayOptions, "onStart" | "onDeed"> {
  readonly color: boolean;
}

function deedText({ step, text, hash, link, network, sandbox, agrees }: NetworkDeed, colors: Colors): string {
  const outcome = agrees
    ? colors.dim(printable(network))
    : colors.red(printable(`${network} here, and ${sandbox} in the sandbox`));
  const head = `${agrees ? colors.green("✓") : colors.red("✗")} ${step === null ? "set-up" : `step ${step}`}`;
  const where = hash === undefined ? "simulated only" : [hash, link].filter(Boolean).join("  ");
  return `${head}  ${printable(clipped(text))}: ${outcome}\n    ${colors.dim(where)}`;
}

export async function networkReplayCommand(
  paths: readonly string[],
  { color, ...options }: NetworkReplayFlags,
): Promise<void> {
  const [file, ...more] = paths;
  const colors = colorsFor(process.stdout, color);
  if (file === undefined || more.length > 0) throw new SuiteError("--rpc takes one .squall file", null);
  const {
    sandbox,
    deeds,
    agrees,
    doubt = sandbox.unconfirmed?.message,
    addresses,
  } = await replayOnNetwork(file, {
    ...options,
    onStart({ passphrase, waitSeconds }) {
      const waits = waitSeconds > 0 ? ` Its gaps add up to ${counted(waitSeconds, "second")}.` : "";
      console.log(`${printable(`Replaying ${file} on "${passphrase}".${waits}`)}\n`);
    },
    onDeed: (deed) => console.log(deedText(deed, colors)),
  });
  const rows = Object.entries(addresses).map((row) => row.map(printable));
  console.log(["", ...table(["name", "address"], rows, [], colors)].join("\n"));
  const broken = sandbox.findings.map(({ violation }) => `"${violation.source}"`).join(" and ");
  const differences = counted(deeds.filter((deed) => !deed.agrees).length, "outcome");
  const [status, summary] =
    !agrees || doubt
      ? [EXIT.inconclusive, `inconclusive: ${agrees ? (doubt ?? "") : `${differences} differed from the sandbox's`}`]
      : broken
        ? [EXIT.violated, `violated: every outcome was as in the sandbox, where the repro violates ${broken}`]
        : [EXIT.held, `${sandbox.status}: every outcome was as in the sandbox, where nothing is violated`];
  console.log(printable(summary));
  process.exitCode = status;
}
