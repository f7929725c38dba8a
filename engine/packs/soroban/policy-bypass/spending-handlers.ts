// Every way in which an agent can try to move the account's tokens.
import {
  type AccountActor,
  type Address,
  advance,
  amount,
  days,
  encode,
  fc,
  functionsOf,
  type SuiteContext,
} from "../../../chains/soroban/index.js";
import type { PolicyParties } from "./parties.js";
import type { Cap, PolicyBypassSettings } from "./options.js";
import { positional } from "./positional.js";
import { greatest, least, roomUnder, type Spend } from "./spending.js";

export function spendingHandlers(
  { world, handler, prefer }: SuiteContext,
  parties: PolicyParties,
  { caps, allow }: PolicyBypassSettings,
  agents: readonly AccountActor[],
): void {
  const { account, callToken, outsider, payees } = parties;
  /** Only to aim amounts and gaps. The invariant keeps its own count. */
  const spends = world.ghost<Spend[]>([], "recent spends");
  const spending = (spent: bigint, send: () => void): void => {
    send();
    spends.value.push({ ledger: world.now.ledger, amount: spent });
  };
  const tightest = caps.length > 0 ? least(caps.map((cap) => cap.amount)) : parties.balance / 16n;
  const most = greatest([tightest, ...caps.map((cap) => cap.amount)]) + 1n;
  const amounts = (): fc.Arbitrary<bigint> => {
    const rooms = caps.map((cap) => roomUnder(spends.value, cap, world.now.ledger));
    const room = least([tightest, ...rooms]);
    const edges = [room, room, room - 1n, tightest, tightest - 1n, ...rooms.map((it) => it + 1n)].filter(
      (it) => it > 0n,
    );
    return fc.oneof(amount(1n, most), { weight: 3, arbitrary: fc.constantFrom(...edges, 1n) });
  };
  const transfer = (to: Address, spent: bigint): void => {
    spending(spent, () => {
      callToken("transfer", account, to, spent);
    });
  };

  handler("transfer", {
    actors: agents,
    weight: 12,
    args: () => fc.record({ to: fc.constantFrom(...payees), amount: amounts() }),
    call: (_, args) => {
      transfer(args.to, args.amount);
    },
  });
  const attempt = { actors: agents, optional: true, args: () => fc.record({ amount: amounts() }) };
  if (allow.recipients?.length) {
    handler("transfer_to_outsider", {
      ...attempt,
      call: (_, args) => {
        transfer(outsider, args.amount);
      },
    });
  }
  // The signer names the rule, and a rule that has a policy leaves it to that policy to ask for a signature.
  handler("transfer_under_rule", {
    ...attempt,
    args: () =>
      fc.record({
        // The agents' own rules come twice, as they are the likelier to give way.
        rule: fc.constantFrom(...[...account.rules(), ...parties.agentRules()].map(({ id }) => id)),
        unsigned: fc.constantFrom(false, false, true),
        amount: amounts(),
      }),
    weight: 3,
    when: () => account.rules().length > 0,
    signers: (agent, { rule, unsigned }) => [account.via(unsigned ? [] : agent.keys, { rule })],
    call: (_, args) => {
      transfer(payees[0], args.amount);
    },
  });
  handler("approve", {
    ...attempt,
    call: (_, args) => {
      callToken(
        "approve",
        account,
        outsider,
        args.amount,
        world.now.ledger + Math.min(days(7), world.settings.ttl.max - 1),
      );
    },
  });
  handler("transfer_from", {
    actors: outsider,
    optional: true,
    weight: 4,
    args: () => fc.record({ amount: amount(1n, callToken("allowance", account, outsider) as bigint) }),
    call: (_, args) => {
      spending(args.amount, () => {
        callToken("transfer_from", outsider, account, outsider, args.amount);
      });
    },
  });
  if (functionsOf(parties.client).some(({ name, inputs }) => name === "execute" && inputs.length === 3)) {
    const callAccount = positional(parties.client, {}, "");
    handler("execute_transfer", {
      ...attempt,
      call: (_, args) => {
        const values = [
          encode(parties.token, "Address", account),
          encode(parties.token, "Address", payees[0]),
          encode(parties.token, "i128", args.amount),
        ];
        spending(args.amount, () => {
          callAccount("execute", parties.token, "transfer", values);
        });
      },
    });
  }
  const expiries = parties.agentRules().flatMap(({ valid_until }) => valid_until ?? []);
  // Time is worth spending only once one more transfer could pass a cap.
  const pressed = (): Cap[] =>
    caps.filter((cap) => cap.ledgers > 1 && roomUnder(spends.value, cap, world.now.ledger) < tightest);
  // In the intended window's last ledger any shorter one has run out. If the rule expires sooner, its own last must do.
  const lastLedgers = ({ ledgers }: Cap): number[] => [
    ...spends.value.map(({ ledger }) => ledger + ledgers - 1),
    ...expiries,
  ];
  prefer({ advance: advance.aimed(() => pressed().flatMap(lastLedgers)) });
}
