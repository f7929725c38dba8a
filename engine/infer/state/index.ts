// The one index of contracts' state: every reader of stored values goes through `walkSlots`.
export { changesIn, isSameScalar, type SlotChange } from "./changes.js";
export { momentsIn } from "./moments.js";
export { type NamedValue, namedValuesIn, outputsOf, storedValues } from "./named-values.js";
export { type IsAddress, isWhole, scalarSlots, type Slot } from "./slot.js";
export { StateIndex } from "./state-index.js";
