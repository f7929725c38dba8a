// Arguments that prove something: signatures, the keys behind them, and Merkle proofs.
export { keyCandidates } from "./key-candidates.js";
export { Claim, mayTakeMerkleProof, merkleRootOf } from "./merkle-root.js";
export { claimsFor, growMerkleTree } from "./merkle-tree.js";
export { partsOf } from "./parts.js";
export { rolesOf, takesSignatures } from "./roles.js";
export { signArguments } from "./sign-arguments.js";
export { checksIn, isAccepted, traceCall } from "./trace.js";
