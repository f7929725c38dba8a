// A finding as a bash script that replays it on a live network through stellar-cli.
import type { Finding, Report } from "../../../protocol/report.js";
import { clipped, printable, stepText, TITLES } from "../../../wording/text.js";
import { lastingCalls, requireRebuildable } from "./operations.js";
import { ShellCommands } from "./shell-commands.js";
import { networkSettingsOf } from "../reported.js";

const PRELUDE = `set -euo pipefail
cd "$(dirname "$0")"
here="$PWD"
network="\${STELLAR_NETWORK:-testnet}"
# stellar-cli's other variables, under either prefix, would win over that network and the keys made here.
unset "\${!STELLAR_@}" "\${!SOROBAN_@}"
export STELLAR_NETWORK="$network" STELLAR_NO_UPDATE_CHECK=1
# A network accepts auth below the root of a call, and simulation refuses it unless it is told otherwise.
export STELLAR_AUTH_MODE=non-root
# Fresh keys, kept apart from your own.
STELLAR_CONFIG_HOME="$(mktemp -d)"
export STELLAR_CONFIG_HOME
trap 'rm -rf "$STELLAR_CONFIG_HOME"' EXIT
# stellar-cli also takes variables from the nearest .env at or above its working folder, so it is given an empty one.
cd "$STELLAR_CONFIG_HOME"
touch .env

new_account() {
  stellar keys generate "$1" --fund >&2
  stellar keys address "$1"
}

latest_ledger() {
  stellar ledger latest --output json | sed -n 's/.*"sequence": *\\([0-9]*\\).*/\\1/p'
}

wait_ledgers() {
  local until now
  now="$(latest_ledger)"
  until=$((now + $1))
  while [ "$now" -lt "$until" ]; do
    sleep 1
    now="$(latest_ledger)"
  done
}

muxed_address() {
  local key
  key="$(stellar strkey decode "$1" | sed -n 's/.*"public_key_ed25519": *"\\([0-9a-f]*\\)".*/\\1/p')"
  stellar strkey encode '{"muxed_account_ed25519":{"ed25519":"'"$key"'","id":'"$2"'}}'
}

# It takes a pattern for the error, since a command also fails for a wrong flag or a server that is down.
must_fail() {
  local expected="$1" output
  shift
  if output="$("$@" 2>&1)"; then
    echo "This call succeeded, and it failed in the finding." >&2
    exit 1
  fi
  printf '%s\\n' "$output" >&2
  if ! grep -Eq "$expected" <<<"$output"; then
    echo "This call failed, but not as it did in the finding." >&2
    exit 1
  fi
}`;

export function shellScript(report: Report, finding: Finding, out: string): { text: string; notes: string[] } {
  const { violation, log, reads, failing_step } = finding;
  requireRebuildable(report, "a script for a live network");
  const script = new ShellCommands(report, out);
  const read = (before: boolean): void => {
    for (const { text, result, call, before: when } of reads) {
      if (when !== before || !call || call.probes) continue;
      script.announce(`In the finding, ${clipped(text)} gave ${clipped(result)}. Here it gives:`);
      script.call(call, undefined);
    }
  };
  for (const action of report.setup.actions) script.setUp(action);
  for (const step of log.steps) {
    script.say("");
    script.wait(step.gap, `before step ${step.index}`);
    if (step.index === failing_step) read(true);
    script.announce(`Step ${step.index}${step.index === failing_step ? ", the violating one" : ""}: ${stepText(step)}`);
    for (const call of lastingCalls(step, step.index === failing_step))
      script.call(call, script.senderOf(step.actor.strkey ?? ""));
  }
  script.say("");
  read(false);
  script.announce(`The finding was: ${violation.message}`);

  const notes = [
    ...script.caveats,
    "Every call lands in a ledger of its own, so a gap is at least as long as the finding's and no two steps share a ledger.",
    "Accounts get Friendbot's 10,000 XLM and pay fees from it, so XLM balances differ. So do keys and addresses.",
    ...(networkSettingsOf(report).ttl.name === "testnet"
      ? []
      : [`The finding ran under ${networkSettingsOf(report).ttl.name} TTLs, and a live network has its own.`]),
  ];
  const header = [
    `Suite "${report.suite}": ${TITLES[violation.kind]} "${violation.source}".`,
    "Written by `squall export` for stellar-cli 28. It runs on Testnet, or on a local network with STELLAR_NETWORK=local.",
    "",
    "What a live network cannot reproduce:",
    ...notes.map((note) => `- ${note}`),
  ].map((line) => `# ${printable(line)}`.trimEnd());
  return {
    text: [
      "#!/usr/bin/env bash",
      ...header,
      "",
      "# shellcheck disable=SC2016,SC2034,SC2317",
      PRELUDE,
      "",
      ...script.lines,
      "",
    ].join("\n"),
    notes,
  };
}
