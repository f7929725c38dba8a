// The values that a suite or a file of hints gives for a field.
import type { Form } from "../../../contract/index.js";
import { nameOf, spell, SuiteError } from "../../../core/index.js";
import { fit } from "../../../infer/values/index.js";
import type { BridgeUnderTest } from "../bridge.js";
import { type ArgumentField, describeForm } from "../interface/layout.js";
import { fixed, type ValueSource } from "./value-source.js";

/** It may be as JSON has it: a number as text, bytes as hex, and an address as a name. Undefined if it does not fit. */
export function readGiven(given: unknown, form: Form, bridge: BridgeUnderTest): unknown {
  if (form.kind === "other") return given;
  const named = [bridge.contract, ...bridge.tokens, ...bridge.admins, ...Object.values(bridge.parties)];
  const text = typeof given === "string" ? given : "";
  const readings = [
    named.find((it) => nameOf(it) === text),
    given,
    /^-?\d{1,80}$/.test(text) ? BigInt(text) : undefined,
    /^0x([\da-f]{2})*$/i.test(text) ? Buffer.from(text.slice(2), "hex") : undefined,
  ];
  return readings.map((it) => fit(it, form, bridge.port.addresses)).find((it) => it !== undefined);
}

/**
 * For the option `arguments`.
 * @param placeholder Gives the field's value in the arguments that a given function is shown.
 */
export function pinnedSource(
  given: unknown,
  field: ArgumentField,
  functionName: string,
  bridge: BridgeUnderTest,
  placeholder: ValueSource | undefined,
): ValueSource {
  const option = `intents: arguments.${functionName}.${field.path}`;
  if (field.role === "deadline")
    throw new SuiteError(`${option} is a deadline, which the templates set. Use \`clock\` and \`term\`.`);
  const read = (value: unknown): unknown => {
    const result = readGiven(value, field.form, bridge);
    if (result !== undefined) return result;
    throw new SuiteError(`${option} takes ${describeForm(field.form)}, and got ${spell(value)}`);
  };
  if (typeof given !== "function") return fixed(read(given));
  const compute = given as (call: { args: object; order: number }) => unknown;
  return {
    label: "a function",
    value: (context) => placeholder?.value(context),
    late: (args, { order }) => read(compute({ args, order })),
  };
}
