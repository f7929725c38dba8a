// The bodies that a node is sent.
import { decodeMulti, encode, IntMode } from "algorand-msgpack";
import { decodeJSON, decodeMsgpack, encodeMsgpack, modelsv2, SignedTransaction } from "algosdk";
import { messageOf } from "../../../core/errors.js";
import { Rejection, Unmodelled } from "../ledger/refusals.js";
import { MOST_IN_GROUP } from "../protocol.js";

/** No request has a longer list, and a decoder makes room for whatever length it is told. */
const LONGEST_LIST = 256;

/** The SDK throws plain errors for bytes that it cannot read. */
function decoding<T>(work: () => T): T {
  try {
    return work();
  } catch (thrown) {
    throw thrown instanceof Unmodelled ? thrown : new Rejection(`failed to decode the request: ${messageOf(thrown)}`);
  }
}

const valuesIn = (bytes: Uint8Array): Generator =>
  decodeMulti(bytes, { intMode: IntMode.MIXED, maxArrayLength: LONGEST_LIST, maxMapLength: LONGEST_LIST });

/** The SDK passes over a field that it does not know. To judge a transaction without one could be wrong either way. */
function requireAllRead(sent: unknown, signed: SignedTransaction): void {
  const [read] = valuesIn(encodeMsgpack(signed));
  const fieldsOf = (value: unknown): Record<string, unknown> => (value as { txn: Record<string, unknown> }).txn;
  const isSet = (value: unknown): boolean => (value instanceof Uint8Array ? value.some(Boolean) : Boolean(value));
  const unread = Object.entries(fieldsOf(sent)).find(([name, it]) => isSet(it) && !Object.hasOwn(fieldsOf(read), name));
  if (unread) throw new Unmodelled(`the field ${JSON.stringify(unread[0])} in a ${signed.txn.type} transaction`);
}

/** Signed transactions, one after another. */
export function readGroup(body: Uint8Array): SignedTransaction[] {
  return decoding(() => {
    const group: SignedTransaction[] = [];
    let bytesRead = 0;
    for (const sent of valuesIn(body)) {
      if (group.length === MOST_IN_GROUP) throw new Error(`max group size is ${MOST_IN_GROUP}`);
      const bytes = encode(sent);
      bytesRead += bytes.length;
      const signed = decodeMsgpack(bytes, SignedTransaction);
      requireAllRead(sent, signed);
      group.push(signed);
    }
    // The decoder stops without a word at a transaction that is cut short.
    if (bytesRead !== body.length) throw new Error("it ends within a transaction, or is not canonical msgpack");
    return group;
  });
}

export function readSimulation(body: Uint8Array): modelsv2.SimulateRequest {
  return decoding(() => {
    const text = Buffer.from(body).toString();
    if (text.trimStart().startsWith("{")) return decodeJSON(text, modelsv2.SimulateRequest);
    const [sent] = valuesIn(body);
    const request = decodeMsgpack(encode(sent), modelsv2.SimulateRequest);
    const groups = (sent as { "txn-groups"?: { txns: unknown[] }[] })["txn-groups"];
    request.txnGroups[0]?.txns.forEach((signed, index) => requireAllRead(groups?.[0]?.txns[index], signed));
    return request;
  });
}
