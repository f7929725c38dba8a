import type { Field } from "./entries.js";

/** Arguments under their parameters' own names. An alias that is given beside its name stays, and so is refused. */
export function withoutAliases<Args extends Readonly<Record<string, unknown>>>(
  args: Args,
  inputs: readonly Field[],
): Args {
  let renamed = args;
  for (const { name, alias } of inputs) {
    if (alias === undefined || !Object.hasOwn(args, alias) || Object.hasOwn(args, name)) continue;
    const { [alias]: value, ...others } = renamed;
    renamed = { ...others, [name]: value } as Args;
  }
  return renamed;
}
