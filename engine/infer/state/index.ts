// The one index of contracts' state: every reader of stored values goes through `walkSlots`.
export { oldestFirst } from "../../core/chain/accepted-calls.js";
export { kindsFor } from "./cell-kinds.js";
export { changesIn, isSameScalar, type SlotChange } from "./changes.js";
export { type NamedValue, namedValuesIn, outputsOf, storedValues } from "./named-values.js";
export { type IsAddress, isWhole, scalarSlots, type Slot } from "../../core/values/slots.js";
export { StateIndex } from "./state-index.js";
export { type Cell, type Row, rowsOfCall, storedRows } from "./rows.js";
export { type TokenPair, tokenPairsIn } from "./token-pairs.js";
