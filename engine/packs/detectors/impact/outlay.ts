// What some people put in during the steps before an exploit.
import type { LoggedStep } from "../../../core/index.js";
import { type Flow, netted } from "../../../infer/tokens/index.js";
import { flowReaderOf } from "../exploits/meter.js";
import type { CheckedContract } from "../model/checked-contract.js";
import { stateChangingCalls } from "../model/judged-step.js";

/** Within a probe on the state that these steps left, the net flows of everyone since set-up. */
export function flowsSinceSetUp(checked: CheckedContract, steps: readonly LoggedStep[]): Flow[] {
  const { port, people } = checked;
  const { stage } = port;
  const reader = flowReaderOf(checked);
  const announced = steps
    .flatMap(stateChangingCalls)
    .flatMap((call) => port.effectsOf(call) ?? [])
    .flatMap((effects) => reader.flowsOf(effects, []));
  const atFirst = stage.excursion("reading balances", () => {
    if (stage.start) stage.restore(stage.start);
    return reader.balancesOf(people.all);
  });
  const measured = atFirst.map(({ token, holder, amount }) => ({
    token,
    holder,
    change: (reader.tokens.get(token)?.balanceOf(holder) ?? amount) - amount,
  }));
  return netted([...announced, ...measured]);
}

/**
 * What these people had paid in, with the contract that was given it. Otherwise the return of their own deposit would
 * count as their gain, and as the contract's loss.
 * @param earlier The flows of the steps before the exploit.
 */
export function outlayOf(checked: CheckedContract, payers: readonly string[], earlier: readonly Flow[]): Flow[] {
  return earlier
    .filter(({ holder, change }) => change < 0n && payers.includes(holder))
    .flatMap((payment) => {
      const receipts = earlier.filter(({ token, change }) => token === payment.token && change > 0n);
      const amongThem = receipts.find(({ holder }) => payers.includes(holder));
      const receipt = receipts.find(({ holder }) => checked.contracts.has(holder)) ?? amongThem ?? receipts[0];
      // With no receipt the tokens were burned.
      return receipt ? [payment, { ...receipt, change: -payment.change }] : [payment];
    });
}
