export function prepare(): Promise<{ files: string[]; mocha: object; extension: string; workspace: string }>;
