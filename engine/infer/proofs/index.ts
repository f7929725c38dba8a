// Arguments that prove something: signatures, the keys behind them, and Merkle proofs.
export { keyCandidates } from "./key-candidates.js";
export { takesSignatures } from "./roles.js";
export { signArguments } from "./sign-arguments.js";
