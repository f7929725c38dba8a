// Reads a property of a value that may be symbolic.
import { StepRecord } from "../../core/suite/log.js";
import { StepObservation } from "../../core/suite/step-observation.js";
import { isRecord } from "../../core/values/plain-data.js";
import { ifElse, integer } from "../../core/values/terms.js";
import { Activity } from "../../core/verdict/activity.js";
import { probeIn } from "../suite-code/instrument.js";
import type { Interpretation } from "./interpretation.js";
import { binary } from "./operators.js";
import { pin } from "./pin.js";
import { Closure } from "./scope.js";
import { FilteredList, isNullish, isSymbolic, NotUnderstood, ResultPart, Scalar } from "./values.js";

type Key = string | number;

/** What a test's step has in common with the finding's. Its events, auth and storage may differ, unseen. */
const FIXED_STEP_FIELDS = new Set<Key>(["index", "handler", "actor", "signers", "args", "gap", "ledger", "timestamp"]);

const listMethod = (key: Key): unknown => Reflect.get(Array.prototype, key);

function memberOfResult(run: Interpretation, part: ResultPart, key: Key): unknown {
  const { read, path, sample } = part;
  run.branches.provide(part.as("present"));
  if (isNullish(sample)) throw new NotUnderstood("a part of a value that was absent");
  if (Array.isArray(sample)) {
    if (key === "length") return new Scalar(part.as("length"), "number");
    if (typeof key === "number" && Number.isInteger(key) && key >= 0)
      return new ResultPart(read, [...path, key], sample[key]);
    if (listMethod(key)) return listMethod(key);
  }
  if (isRecord(sample) && Object.hasOwn(sample, key)) return new ResultPart(read, [...path, String(key)], sample[key]);
  return member(run, pin(run, part), key);
}

function memberOfFiltered(run: Interpretation, list: FilteredList, key: Key): unknown {
  if (key !== "length") return listMethod(key) ?? member(run, pin(run, list), key);
  const counts = list.entries.map(({ when }) => new Scalar(ifElse(when, integer(1), integer(0)), "number"));
  return counts.reduce((total: unknown, count) => binary(run, "+", total, count), 0);
}

function memberOfStep(run: Interpretation, step: StepRecord, key: Key): unknown {
  if (key === "outcome") run.usesStepResults = true;
  else if (!FIXED_STEP_FIELDS.has(key)) throw new NotUnderstood(`a step's ${key}`);
  return Reflect.get(step, key);
}

function getterOf(object: unknown, key: Key): unknown {
  if (isNullish(object)) return undefined;
  const descriptor: { get?: unknown } | undefined = Object.getOwnPropertyDescriptor(object, key);
  return descriptor ? descriptor.get : getterOf(Object.getPrototypeOf(object), key);
}

function memberOfObject(run: Interpretation, object: unknown, key: Key): unknown {
  const getter = getterOf(object, key);
  if (getter && probeIn(getter)) return run.apply(getter, [], object);
  const { ghosts } = run.stage;
  const activity = new Activity();
  const ghostsRead: unknown[] = [];
  ghosts.observer = (ghost) => ghostsRead.push(ghost);
  try {
    const value = activity.record(() => (object as Record<Key, unknown>)[key]);
    if (ghostsRead.length > 0) run.usesStepResults = true;
    // A test keeps the finding's clock.
    else if (activity.hasLooked && key !== "now") throw new NotUnderstood("a getter that reads the chain");
    return value;
  } finally {
    ghosts.observer = undefined;
  }
}

export function member(run: Interpretation, object: unknown, key: Key): unknown {
  const value = run.branches.split(object, (each) => {
    if (each instanceof ResultPart) return memberOfResult(run, each, key);
    if (each instanceof FilteredList) return memberOfFiltered(run, each, key);
    if (each instanceof StepRecord) return memberOfStep(run, each, key);
    if (each instanceof StepObservation) return Reflect.get(each, key) as unknown;
    return memberOfObject(run, isSymbolic(each) || each instanceof Closure ? pin(run, each) : each, key);
  });
  return run.seen(value);
}

export function keyFrom(run: Interpretation, value: unknown): Key {
  const key = pin(run, value);
  if (typeof key === "string" || typeof key === "number") return key;
  if (typeof key === "bigint") return Number(key);
  throw new NotUnderstood("a key that is no text or number");
}
