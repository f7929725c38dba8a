// What the names in a contract's syntax trees refer to.
import type {
  ContractDefinition,
  Expression,
  FunctionDefinition,
  ModifierDefinition,
  SourceUnit,
  StructDefinition,
  TypeName,
} from "solidity-ast";
import type { RawParameter } from "../abi/abi-type.js";

export type Declaration = SourceUnit["nodes"][number] | ContractDefinition["nodes"][number];
export type Callable = FunctionDefinition | ModifierDefinition;

/** No struct that contains itself can be decoded, so this only ends a damaged tree. */
const DEEPEST_TYPE = 16;

const parameterTypesOf = ({ parameters }: Callable): string =>
  parameters.parameters
    .map(({ typeDescriptions }) => typeDescriptions.typeString?.replace(/ (calldata|memory)\b/g, ""))
    .join();

export class Declarations {
  /** Those of the contract, and then of each base in the order in which they override each other. */
  readonly members: readonly Declaration[];
  private readonly byId: ReadonlyMap<number, Declaration>;

  constructor(units: readonly SourceUnit[], contractName: string) {
    const top = units.flatMap(({ nodes }) => nodes);
    const contracts = top.filter((node) => node.nodeType === "ContractDefinition");
    this.byId = new Map([...top, ...contracts.flatMap(({ nodes }) => nodes)].map((node) => [node.id, node]));
    const bases = contracts.find(({ name }) => name === contractName)?.linearizedBaseContracts ?? [];
    this.members = bases.flatMap((id) => contracts.find((it) => it.id === id)?.nodes ?? []);
  }

  /** Undefined for what is local or built in. */
  of({ referencedDeclaration: id }: { readonly referencedDeclaration?: number | null }): Declaration | undefined {
    return typeof id === "number" ? this.byId.get(id) : undefined;
  }

  /** The override that the contract runs. */
  overrideOf(called: Callable): Callable {
    if (!this.members.includes(called)) return called;
    const overrides = (it: Declaration): it is Callable =>
      it.nodeType === called.nodeType &&
      it.name === called.name &&
      Boolean(it.body) &&
      parameterTypesOf(it) === parameterTypesOf(called);
    return this.members.find(overrides) ?? called;
  }

  /** A type as `abi.decode` is given it, as the ABI would describe it. */
  typeOfExpression(expression: Expression): RawParameter {
    if (expression.nodeType === "ElementaryTypeNameExpression") return this.typeOf(expression.typeName, 0);
    if (expression.nodeType === "IndexAccess") {
      const item = this.typeOfExpression(expression.baseExpression);
      return { ...item, type: item.type + arraySuffixOf(expression) };
    }
    const isName = expression.nodeType === "Identifier" || expression.nodeType === "MemberAccess";
    return this.declaredType(isName ? this.of(expression) : undefined, 0);
  }

  private typeOf(type: TypeName | null | undefined, depth: number): RawParameter {
    if (type?.nodeType === "ElementaryTypeName") return { type: type.name };
    if (type?.nodeType !== "ArrayTypeName")
      return this.declaredType(type?.nodeType === "UserDefinedTypeName" ? this.of(type) : undefined, depth);
    const item = this.typeOf(type.baseType, depth);
    return { ...item, type: item.type + arraySuffixOf(type) };
  }

  private declaredType(declared: Declaration | undefined, depth: number): RawParameter {
    if (declared?.nodeType === "ContractDefinition") return { type: "address" };
    if (declared?.nodeType === "EnumDefinition") return { type: "uint8" };
    if (declared?.nodeType === "UserDefinedValueTypeDefinition") return this.typeOf(declared.underlyingType, depth);
    if (declared?.nodeType !== "StructDefinition" || depth > DEEPEST_TYPE) return { type: "unsupported" };
    return this.structType(declared, depth);
  }

  private structType({ name, members }: StructDefinition, depth: number): RawParameter {
    const components = members.map((member) => ({ ...this.typeOf(member.typeName, depth + 1), name: member.name }));
    return { type: "tuple", internalType: `struct ${name}`, components };
  }
}

/** A length may be any constant expression, and the compiler has worked it out in the type's description. */
function arraySuffixOf({ typeDescriptions }: Pick<TypeName, "typeDescriptions">): string {
  return typeDescriptions.typeString?.match(/\[\d*\]/g)?.at(-1) ?? "[]";
}
