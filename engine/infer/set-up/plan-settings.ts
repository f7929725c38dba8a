// The numbers, flags and texts that a plan passes to constructors and initialisers, as parameters for the solver.
import type { ContractInterface, Form, NamedForm } from "../../contract/interface.js";
import { contractsOf, isReference, type PlanAction, type SetupPlan } from "../../contract/set-up-plan.js";
import type { Now } from "../../core/chain/chain.js";
import { type Fields, isRecord } from "../../core/values/plain-data.js";
import { type Assignment, type Parameter, valueOf } from "../solver/index.js";
import { type FormPlace, isSame, likelyCandidates, placeOfParameter, rankingContext } from "../values/index.js";

export interface VariedPlan {
  readonly plan: SetupPlan;
  readonly parameters: readonly Parameter[];
}

/**
 * The plan with other settings. Its addresses and the lengths of its lists stay. Each setting's first candidate is the
 * likeliest value for its name and type, and its second the plan's own.
 * @param interfaces By the code's name.
 */
export function withSettings(
  plan: SetupPlan,
  interfaces: ReadonlyMap<string, ContractInterface>,
  now: Now,
  assignment: Assignment,
): VariedPlan {
  const parameters: Parameter[] = [];

  function inputsOf(action: PlanAction): readonly NamedForm[] | undefined {
    if (action.kind === "deploy") return interfaces.get(action.code)?.constructorInputs;
    if (action.kind !== "call" || !action.isInitializer) return undefined;
    const code = contractsOf(plan).find(({ name }) => name === action.contract)?.code ?? "";
    return interfaces.get(code)?.functions.find(({ name }) => name === action.function)?.inputs;
  }

  function varied(args: Fields, inputs: readonly NamedForm[]): Fields {
    const context = rankingContext(now);
    const inFields = (fields: Fields, forms: readonly NamedForm[], around?: FormPlace): Fields => {
      const entries = forms
        .filter(({ name }) => Object.hasOwn(fields, name))
        .map(({ name, form }) => {
          const place = { ...(around ?? placeOfParameter(name)), name, parentName: around?.name ?? "" };
          return [name, inValue(fields[name], form, place)] as const;
        });
      return { ...fields, ...Object.fromEntries(entries) };
    };
    function inValue(value: unknown, form: Form, place: FormPlace): unknown {
      if (value === undefined || isReference(value)) return value;
      switch (form.kind) {
        case "optional":
          return inValue(value, form.item, place);
        case "record":
          return isRecord(value) ? inFields(value, form.fields, place) : value;
        case "list":
          if (!Array.isArray(value)) return value;
          return value.map((item, index) =>
            inValue(item, form.item, { ...place, position: { index, count: value.length } }),
          );
        case "tuple":
          return Array.isArray(value) ? form.items.map((item, at) => inValue(value[at], item, place)) : value;
        case "integer":
        case "flag":
        case "enum":
        case "text": {
          const [likeliest = value, ...rest] = likelyCandidates(form, place, context);
          const others = [value, ...rest.filter((it) => !isSame(it, value))].filter((it) => !isSame(it, likeliest));
          const parameter = { id: String(parameters.length), name: place.name, candidates: [likeliest, ...others] };
          parameters.push(parameter);
          return valueOf(parameter, assignment);
        }
        default:
          return value;
      }
    }
    return inFields(args, inputs);
  }

  const actions = plan.actions.map((action) => {
    const inputs = inputsOf(action);
    return inputs && "args" in action ? { ...action, args: varied(action.args, inputs) } : action;
  });
  return { plan: { ...plan, actions }, parameters };
}
