// Calls the views of contracts on a fork, for the entries that they read.
import type { FunctionForm } from "../../../contract/interface.js";
import type { SnapshotLedger, StoredContract } from "../../../contract/scratch-ledger.js";
import type { Participant } from "../../../core/chain/participant.js";
import type { Fields } from "../../../core/values/plain-data.js";
import { randomFrom } from "../../../core/values/random.js";
import { isDrawable, liveArguments } from "../../values/index.js";
import { USERS } from "../defaults.js";

/** Records are mostly numbered from 0 or 1, and each may name a holder. */
const FIRST_NUMBERS = [0, 1, 2, 3];
const READ = { access: "read", signers: undefined, calls: undefined } as const;

/** For each call of a view, the arguments that are not left to chance. */
function fixedArgumentsOf({ inputs }: FunctionForm): Fields[] {
  const numbered = inputs.find(({ form }) => form.kind === "integer");
  return numbered ? FIRST_NUMBERS.map((number) => ({ [numbered.name]: number })) : [{}];
}

export function callViews(ledger: SnapshotLedger, addresses: readonly string[]): void {
  const { port } = ledger;
  ledger.reset(
    USERS.map((name) => ({ name, isAdmin: false })),
    [],
  );
  const actors = USERS.map((name) => ledger.participant(name) as Participant);
  const live = liveArguments(ledger.world, { actors, contracts: addresses });
  const random = randomFrom(1);
  for (const address of addresses) {
    const { code, shortName } = ledger.contractAt(address) as StoredContract;
    ledger.adopt({ kind: "adopt", name: shortName, address });
    const client = ledger.participant(shortName) as Participant & Record<string, (args: Fields) => unknown>;
    const views = code.interface.functions.filter((it) => it.isView && it.inputs.every(({ form }) => isDrawable(form)));
    for (const view of views) {
      for (const fixed of fixedArgumentsOf(view)) {
        port.stage.within(READ, () => {
          const { value: args } = live(client, view.name, actors[0] as Participant, fixed).generate(random, undefined);
          port.read({ contract: client, function: view.name, args });
        });
      }
    }
  }
}
