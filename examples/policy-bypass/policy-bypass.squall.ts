import { days, suite, type SuiteContext } from "squall-fuzz";
import { policyBypass } from "squall-fuzz/packs";
import { agentWallet, PER_DAY, PER_LEDGER } from "./wallet.js";

function walletSuite({ day, rotation }: { day: number; rotation: boolean }): (context: SuiteContext) => void {
  return (context) => {
    context.configure({ auth: "real", cases: 48 });
    const { account, owner, agent, token } = agentWallet(context.world, day);

    policyBypass(context, {
      account,
      owner: account.via(owner),
      agents: [account.via(agent)],
      token,
      caps: [PER_LEDGER, PER_DAY],
      rotation,
    });
  };
}

// A day is 17,280 ledgers. This one has lost a zero.
suite("short-window", walletSuite({ day: 1728, rotation: false }));
suite("correct-window", walletSuite({ day: days(1), rotation: false }));
suite("rotation", walletSuite({ day: days(1), rotation: true }));
