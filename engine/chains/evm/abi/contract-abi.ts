// The functions, errors and events of one compiled contract.
import type { Fields } from "../../../core/values/plain-data.js";
import type { CompiledContract } from "../artifacts/artifact.js";
import { bytesOf, keccakOf, SELECTOR_DIGITS } from "../hex.js";
import { type AbiField, isWordType, parseFields, type RawParameter, signatureOf } from "./abi-type.js";
import { ParameterCodec, recordOf } from "./parameter-codec.js";
import { decodeWord } from "./words.js";

interface RawItem {
  readonly type: string;
  readonly name?: string;
  readonly inputs?: readonly RawParameter[];
  readonly outputs?: readonly RawParameter[];
  readonly stateMutability?: string;
  readonly anonymous?: boolean;
  /** These two are what compilers wrote before `stateMutability`. */
  readonly constant?: boolean;
  readonly payable?: boolean;
}

const hashOf = (signature: string): string => keccakOf(Buffer.from(signature));

/** A function, a constructor or an error: a selector, and then arguments. */
export class AbiFunction {
  readonly name: string;
  readonly signature: string;
  readonly selector: string;
  readonly inputs: ParameterCodec;
  readonly outputs: ParameterCodec;
  readonly isView: boolean;
  readonly isPayable: boolean;
  readonly namesOutputs: boolean;

  constructor(private readonly item: RawItem) {
    const { name = item.type, inputs = [], outputs = [], stateMutability } = item;
    this.name = name;
    this.inputs = new ParameterCodec(parseFields(inputs));
    this.outputs = new ParameterCodec(parseFields(outputs));
    this.signature = signatureOf(name, this.inputs.fields);
    this.selector = hashOf(this.signature).slice(0, SELECTOR_DIGITS);
    this.isView = stateMutability === "view" || stateMutability === "pure" || item.constant === true;
    this.isPayable = stateMutability === "payable" || item.payable === true;
    this.namesOutputs = outputs.every((output) => output.name);
  }

  /** For a call that a deployment makes, of which nothing comes back. */
  withoutResults(): AbiFunction {
    return new AbiFunction({ ...this.item, outputs: [] });
  }

  /** One result is itself. Several are a record if each has a name, and otherwise a list. */
  resultOf(values: readonly unknown[]): unknown {
    if (values.length <= 1) return values[0];
    return this.namesOutputs ? recordOf(this.outputs.fields, values) : values;
  }
}

export class AbiEvent {
  readonly name: string;
  /** Its first topic. An anonymous event has none. */
  readonly topic: string | undefined;
  private readonly fields: readonly AbiField[];
  private readonly indexed: readonly AbiField[];
  private readonly data: ParameterCodec;

  constructor({ name = "", inputs = [], anonymous }: RawItem) {
    this.name = name;
    this.fields = parseFields(inputs);
    this.topic = anonymous ? undefined : hashOf(signatureOf(name, this.fields));
    this.indexed = this.fields.filter((_, index) => inputs[index]?.indexed);
    this.data = new ParameterCodec(this.fields.filter((_, index) => !inputs[index]?.indexed));
  }

  /** With the types of what `decode` gives. */
  get loggedFields(): AbiField[] {
    const hash = { kind: "fixed bytes", text: "bytes32", length: 32 } as const;
    return this.fields.map((it) => (this.indexed.includes(it) && !isWordType(it.type) ? { ...it, type: hash } : it));
  }

  /** Undefined if the log is not this event's. An indexed string, array or struct is only its hash. */
  decode(topics: readonly string[], data: string): Fields | undefined {
    const words = this.topic === undefined ? topics : topics.slice(1);
    if ((this.topic !== undefined && topics[0] !== this.topic) || words.length !== this.indexed.length)
      return undefined;
    const rest = this.data.decode(data);
    const values = this.fields.map((field) => {
      const word = words[this.indexed.indexOf(field)];
      if (word === undefined) return rest?.[this.data.fields.indexOf(field)];
      return isWordType(field.type) ? decodeWord(word, field.type) : bytesOf(word);
    });
    return values.includes(undefined) ? undefined : recordOf(this.fields, values);
  }
}

interface AbiMembers {
  readonly functions: readonly AbiFunction[];
  readonly errors: readonly AbiFunction[];
  readonly events: readonly AbiEvent[];
}

export class ContractAbi {
  private parsed: AbiMembers | undefined;

  /** @param label The contract's name in its source, made unique within the suite. */
  constructor(
    readonly label: string,
    readonly compiled: CompiledContract,
  ) {}

  get functions(): readonly AbiFunction[] {
    return this.members.functions;
  }

  get errors(): readonly AbiFunction[] {
    return this.members.errors;
  }

  get events(): readonly AbiEvent[] {
    return this.members.events;
  }

  get constructorFunction(): AbiFunction {
    return new AbiFunction({ ...this.itemsOf("constructor")[0], type: "constructor", name: "constructor" });
  }

  /** Whether it has code for a call that names none of its functions. */
  get hasFallback(): boolean {
    return this.itemsOf("receive").length + this.itemsOf("fallback").length > 0;
  }

  /** A project's sources hold many contracts that a suite never meets, so each is parsed when it is first needed. */
  private get members(): AbiMembers {
    return (this.parsed ??= {
      functions: this.itemsOf("function").map((item) => new AbiFunction(item)),
      errors: this.itemsOf("error").map((item) => new AbiFunction(item)),
      events: this.itemsOf("event").map((item) => new AbiEvent(item)),
    });
  }

  private itemsOf(type: string): RawItem[] {
    return (this.compiled.abi as readonly RawItem[]).filter((item) => item.type === type);
  }
}
