// Edits to a Wasm's instructions, and the Wasm that they make.
import { leb, text } from "../stand-in/module.js";
import { sectionsOf, type WasmSection } from "../wasm-sections.js";
import type { Site, WasmFunction } from "./code/program.js";
import { type Bytes, constant, END, get, sequence, set, TYPES } from "./instructions.js";
import type { Instruction, Listing, ValueType } from "./listing.js";

const SECTIONS = { custom: 0, global: 6, export: 7, start: 8, code: 10 };
const EXPORT_KINDS = { function: 0, memory: 2 };
const IS_MUTABLE = 1;
const HEADER_BYTES = 8;
/** The host reads this one. The others would only be out of date. */
const NEEDED_SECTION = Buffer.from(text("contractenvmetav0"));

interface Edit {
  /** The locals that its operands are copied to. */
  operands?: readonly number[];
  readonly before: number[];
  instead?: Bytes;
  readonly after: number[];
}

interface FunctionEdits {
  readonly locals: ValueType[];
  readonly edits: Map<number, Edit>;
}

const sized = (...parts: readonly Uint8Array[]): Buffer => {
  const whole = Buffer.concat(parts);
  return Buffer.concat([Buffer.from(leb(whole.length)), whole]);
};
const section = (id: number, ...parts: readonly Uint8Array[]): Buffer =>
  Buffer.concat([Buffer.of(id), sized(...parts)]);

/** A list's count, and the bytes after it. */
function counted(bytes: Buffer): [count: number, rest: Buffer] {
  const length = bytes.findIndex((byte) => byte < 0x80) + 1;
  return [
    bytes.subarray(0, length).reduceRight((count, byte) => count * 0x80 + (byte & 0x7f), 0),
    bytes.subarray(length),
  ];
}

/** @param change Gives what takes a section's place, or nothing to keep it. */
function withSections(wasm: Buffer, change: (section: WasmSection) => readonly Buffer[] | undefined): Buffer {
  const sections = sectionsOf(wasm).flatMap((it) => change(it) ?? wasm.subarray(it.start, it.end));
  return Buffer.concat([wasm.subarray(0, HEADER_BYTES), ...sections]);
}

/** A copy that exports its memory, and each function by its index, and that runs nothing when it is instantiated. */
export function exportingAll({ wasm, signatures }: Listing): Uint8Array<ArrayBuffer> {
  const exports = [
    [...text("memory"), EXPORT_KINDS.memory, 0],
    ...signatures.map((_, index) => [...text(String(index)), EXPORT_KINDS.function, ...leb(index)]),
  ];
  const copy = withSections(wasm, ({ id }) => {
    if (id === SECTIONS.start || id === SECTIONS.custom) return [];
    return id === SECTIONS.export ? [section(id, Buffer.from([...leb(exports.length), ...exports.flat()]))] : undefined;
  });
  return Uint8Array.from(copy);
}

export class Patch {
  /** A 32-bit global of the patch's own, which begins as zero. */
  readonly flag: number;
  private readonly functions = new Map<number, FunctionEdits & { readonly own: WasmFunction }>();

  constructor(private readonly listing: Listing) {
    this.flag = listing.globals;
  }

  newLocal(within: WasmFunction, type: ValueType): number {
    return within.signature.parameters.length + within.body.locals + this.editsOf(within).locals.push(type) - 1;
  }

  /** Locals that are given the instruction's last operands just before it runs. It takes them from there. */
  operands(site: Site, types: readonly ValueType[]): readonly number[] {
    return (this.editAt(site).operands ??= types.map((type) => this.newLocal(site.within, type)));
  }

  before(site: Site, ...code: readonly (Bytes | number)[]): void {
    this.editAt(site).before.push(...sequence(...code));
  }

  replace(site: Site, ...code: readonly (Bytes | number)[]): void {
    this.editAt(site).instead = sequence(...code);
  }

  after(site: Site, ...code: readonly (Bytes | number)[]): void {
    this.editAt(site).after.push(...sequence(...code));
  }

  /** The instruction as it is. */
  original({ within, value }: Site): Bytes {
    const { start, end } = within.body.code[value.at] as Instruction;
    return [...this.listing.wasm.subarray(start, end)];
  }

  assemble(): Buffer {
    const { wasm, globals, bodies } = this.listing;
    const flag = Buffer.from(sequence(TYPES.i32, IS_MUTABLE, constant("i32", 0), END));
    const globalsWith = (earlier: Buffer): Buffer =>
      section(SECTIONS.global, Buffer.from(leb(globals + 1)), earlier, flag);
    const hasGlobals = sectionsOf(wasm).some(({ id }) => id === SECTIONS.global);
    return withSections(wasm, ({ id, start, bodyStart, end }) => {
      const body = wasm.subarray(bodyStart, end);
      if (id === SECTIONS.custom)
        return body.subarray(0, NEEDED_SECTION.length).equals(NEEDED_SECTION) ? undefined : [];
      if (id === SECTIONS.global) return [globalsWith(counted(body)[1])];
      if (id === SECTIONS.export && !hasGlobals) return [globalsWith(Buffer.of()), wasm.subarray(start, end)];
      if (id !== SECTIONS.code) return undefined;
      const code = bodies.map((it) => {
        const edited = this.functions.get(it.start);
        return edited ? this.rewritten(edited.own, edited) : sized(wasm.subarray(it.start, it.end));
      });
      return [section(id, Buffer.from(leb(code.length)), ...code)];
    });
  }

  private rewritten({ body }: WasmFunction, { locals, edits }: FunctionEdits): Buffer {
    const { wasm } = this.listing;
    let copiedTo = body.code[0]?.start as number;
    const [groups, declared] = counted(wasm.subarray(body.start, copiedTo));
    const parts = [
      Buffer.from(leb(groups + locals.length)),
      declared,
      Buffer.from(locals.flatMap((type) => [1, TYPES[type]])),
    ];
    for (const [at, { operands = [], before, instead, after }] of [...edits].sort(([left], [right]) => left - right)) {
      const { start, end } = body.code[at] as Instruction;
      const entry = sequence(...operands.toReversed().map(set), before, ...operands.map(get));
      parts.push(wasm.subarray(copiedTo, start), Buffer.from(entry));
      parts.push(instead ? Buffer.from(instead) : wasm.subarray(start, end), Buffer.from(after));
      copiedTo = end;
    }
    return sized(...parts, wasm.subarray(copiedTo, body.end));
  }

  private editsOf(own: WasmFunction): FunctionEdits {
    const edits = this.functions.get(own.body.start) ?? { own, locals: [], edits: new Map<number, Edit>() };
    this.functions.set(own.body.start, edits);
    return edits;
  }

  private editAt({ within, value }: Site): Edit {
    const { edits } = this.editsOf(within);
    const edit = edits.get(value.at) ?? { before: [], after: [] };
    edits.set(value.at, edit);
    return edit;
  }
}
