// No arguments get past a Merkle root that was made up. So a tree is grown for the users' claims, and the call that
// stored the root is given the tree's.
import type { CallRequest } from "../../../../contract/port.js";
import { referencesIn, referenceTo } from "../../../../contract/set-up-plan.js";
import type { Fields } from "../../../../core/values/plain-data.js";
import { claimsFor, growMerkleTree, mayTakeMerkleProof, merkleRootOf } from "../../../proofs/index.js";
import { type Assignment, withOperands } from "../../../solver/index.js";
import { type ArgumentPart, isSame, scalarKey } from "../../../values/index.js";
import { says } from "../../../words/says.js";
import { USERS } from "../../defaults.js";
import { UnmetNeed } from "../../wiring/needs.js";
import type { SetUpCall } from "../../wiring/set-up-call.js";
import type { Attempt } from "../attempt.js";
import { type Approach, Goal } from "../goal.js";
import type { Move } from "../move.js";
import type { MoveRunner } from "../move-runner.js";
import { withReferences } from "../with-references.js";

interface PlannedTree {
  readonly oldRoot: Buffer;
  readonly root: Buffer;
  /** With references. */
  readonly claims: readonly Fields[];
}

interface RootWriter {
  readonly call: SetUpCall | Move;
  readonly parts: readonly ArgumentPart[];
}

/** What the explorer lets this change. */
export interface MerkleHost {
  readonly goals: Goal[];
  readonly kept: readonly Move[];
  /** It says whether the trail still takes effect. */
  readonly replace: (old: Move, revised: Move) => boolean;
}

function treeFor(runner: MoveRunner, goal: Goal, { route, attempt }: Approach): PlannedTree | undefined {
  const { ledger } = runner.draft;
  const { port } = ledger;
  const contract = ledger.participant(goal.contract.name);
  const resolve = (value: unknown): unknown => runner.planRunner.resolve(value);
  if (!contract || !runner.playAll(route)) return undefined;
  if (attempt.move.gap) port.stage.chain.advance(attempt.move.gap);
  // The likeliest arguments come first, so that functions which share a root come to the same tree.
  for (const args of [runner.choose(goal.move(goal.pins)).args, attempt.args]) {
    const request: CallRequest = { contract, function: goal.form.name, args: resolve(args) as Fields };
    const oldRoot = merkleRootOf(port, request);
    const people = USERS.map((name) => ledger.addressOf(name));
    const tree = oldRoot && growMerkleTree(port, request, claimsFor(port, request, people), oldRoot);
    if (!tree) continue;
    const references = [...referencesIn(args), ...USERS.map((name) => referenceTo(name))];
    return { oldRoot, root: tree.root, claims: tree.claims.map((claim) => withReferences(claim, references, resolve)) };
  }
  return undefined;
}

const namesRoot = ({ place }: ArgumentPart): boolean => says(place.name, "Merkle root");

/** Made-up bytes are all alike, so a part's name decides among several. */
function partsHolding(root: Buffer, parts: readonly ArgumentPart[]): ArgumentPart[] {
  const holding = parts.filter(({ value }) => value instanceof Uint8Array && isSame(value, root));
  return holding.some(namesRoot) ? holding.filter(namesRoot) : holding;
}

/** The latest call that was given the root: one that names it so, and is of a contract that the claim reached. */
function writerOf(runner: MoveRunner, moves: readonly Move[], claim: Attempt, root: Buffer): RootWriter | undefined {
  const all = [
    ...runner.deployer.setUpCalls.map((call) => ({ call, parts: partsHolding(root, call.parts) })),
    ...moves.map((call) => ({ call, parts: partsHolding(root, runner.choose(call).parts) })),
  ].filter(({ parts }) => parts.length > 0);
  const reached = claim.call.frames.map(({ contract }) => runner.roster.nameOf(contract));
  const isReached = ({ call }: RootWriter): boolean => reached.includes(call.contract);
  const named = all.filter(({ parts }) => parts.some(namesRoot));
  return named.findLast(isReached) ?? named.at(-1) ?? all.findLast(isReached);
}

/** Gives the goal the first claim, and adds a goal for each other. */
function assignClaims(goal: Goal, { claims }: PlannedTree, goals: Goal[]): Goal[] {
  const all = claims.map((args, at) => {
    const own = at === 0 ? goal : new Goal(goal.contract, goal.form, goal.pins, true);
    own.args = args;
    return own;
  });
  goals.push(...all.slice(1));
  return all;
}

/**
 * The route on which the new root is stored. Undefined if no call is found to store it.
 * @throws UnmetNeed if a constructor or an initialiser did.
 */
function storeRoot(
  runner: MoveRunner,
  goal: Goal,
  { route, attempt }: Approach,
  tree: PlannedTree,
  host: MerkleHost,
): readonly Move[] | undefined {
  const writer = writerOf(runner, [...host.kept, ...route], attempt, tree.oldRoot);
  if (!writer) return undefined;
  const { call, parts } = writer;
  const withRoot = (assignment: Assignment): Assignment =>
    withOperands(
      assignment,
      parts.map(({ id }) => [id, tree.root]),
    );
  if ("form" in call) {
    const revised = { ...call, assignment: withRoot(call.assignment) };
    if (route.includes(call)) return route.map((move) => (move === call ? revised : move));
    return host.replace(call, revised) ? route : undefined;
  }
  const remedy = (): void => {
    call.pins = withRoot(call.pins);
    assignClaims(goal, tree, host.goals);
  };
  throw new UnmetNeed(remedy, () => undefined);
}

/**
 * For a goal whose call is refused. Undefined unless that is for want of a Merkle proof.
 * @throws UnmetNeed
 */
export function approachByMerkleTree(
  runner: MoveRunner,
  goal: Goal,
  approach: Approach,
  host: MerkleHost,
): Approach | undefined {
  const { tried } = runner.draft;
  const id = `claims of ${goal.contract.name} ${goal.form.name} at ${approach.attempt.reason}`;
  if (goal.args || !mayTakeMerkleProof(goal.form) || tried.has(id)) return undefined;
  tried.add(id);
  const tree = runner.branch(() => treeFor(runner, goal, approach));
  if (!tree) return undefined;
  const isStored = tree.root.equals(tree.oldRoot);
  // Another function's claims depend on a root that was grown before.
  if (!isStored && tried.has(`root ${scalarKey(tree.oldRoot)}`)) return undefined;
  tried.add(`root ${scalarKey(tree.root)}`);
  const route = isStored ? approach.route : storeRoot(runner, goal, approach, tree, host);
  if (!route) return undefined;

  for (const own of assignClaims(goal, tree, host.goals)) {
    own.approach = runner.branch(() => ({
      route: runner.playSome(route),
      attempt: runner.probe(own.move(own.start, approach.attempt.move.gap)).traced(),
    }));
  }
  return goal.approach;
}
