// The one source of values: ranked candidates for the solver, and random draws for steps.
export {
  type ArgumentPart,
  type ArgumentSources,
  chooseArguments,
  type ChosenArguments,
  itemIdOf,
  lengthIdOf,
  type OwnCandidates,
} from "./choose-arguments.js";
export { isSame, scalarKey } from "./compare.js";
export { anyOf, isDrawable, requireAnyOf } from "./draws/any-of.js";
export { type LiveArguments, liveArguments, type LiveOptions } from "./draws/live-arguments.js";
export { fit, fitScalar } from "./fit.js";
export { leavesOf } from "./leaves.js";
export { likelyCandidates } from "./likely/candidates.js";
export { rankingContext } from "./likely/context.js";
export { likelyAnswer, meaningOfNumber } from "./likely/numbers.js";
export { untypedCandidates } from "./likely/untyped.js";
export { type Made, valueBuilder } from "./value-builder.js";
export { type Builder, type FormPlace, isLeaf, type LeafForm, placeOfParameter, walk } from "./walk.js";
