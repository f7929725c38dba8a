// Tokens on any chain: their standard functions, their balances, and what a call moved.
export { type Balance, type Flow, FlowReader, netted } from "./flows.js";
export {
  argumentsInOrder,
  isNonFungible,
  type TokenFunctions,
  tokenFunctionsOf,
  type TokenRole,
  tokenRoleOf,
} from "./standard.js";
export { Token } from "./token.js";
