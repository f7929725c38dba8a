// A plugin for the editor's TypeScript server. It finds `squall-fuzz` where a workspace has not installed it.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type ts from "typescript";
import type { ServerOptions } from "../../engine/protocol/editor.js";
import { normalPath } from "../paths.js";
import { EVM_PACKAGE, folderModule, PACKAGE, untypedModule } from "./folder-module.js";

/** From the extension's node_modules. */
const ROOT = join(__dirname, "..", "..");
const SHIPPED = new Map([
  [PACKAGE, "dist/types/engine/index.d.ts"],
  [`${PACKAGE}/core`, "dist/types/engine/core/index.d.ts"],
  [`${PACKAGE}/packs`, "dist/types/engine/packs/index.d.ts"],
  [EVM_PACKAGE, "dist/types/engine/chains/evm/index.d.ts"],
]);

function declarationsFor(name: string, importer: string, { typesFolder }: ServerOptions): string | undefined {
  const shipped = SHIPPED.get(name);
  if (shipped === undefined) return undefined;
  const hasWorld = name === PACKAGE || name === EVM_PACKAGE;
  if (!hasWorld || typesFolder === undefined || normalPath(importer, "..") === normalPath(typesFolder))
    return join(ROOT, shipped);
  // The language server fills it in, and TypeScript then sees it change.
  const file = folderModule(typesFolder, dirname(importer), name);
  mkdirSync(typesFolder, { recursive: true });
  if (!existsSync(file)) writeFileSync(file, untypedModule(name), { flag: "a" });
  return file;
}

export const createPlugin: ts.server.PluginModuleFactory = ({ typescript }) => {
  let options: ServerOptions = {};
  /** Set once an import has been resolved before the extension said where its types are. */
  let startAgain: (() => void) | undefined;
  return {
    create({ languageService, languageServiceHost: host, project, config }) {
      options = { ...options, ...(config as ServerOptions) };
      const resolve = host.resolveModuleNameLiterals?.bind(host);
      if (!resolve) return languageService;
      host.resolveModuleNameLiterals = (literals, importer, ...rest) =>
        resolve(literals, importer, ...rest).map((result, at) => {
          const file = result.resolvedModule ? undefined : declarationsFor(literals[at]?.text ?? "", importer, options);
          if (file === undefined) return result;
          if (options.typesFolder === undefined) startAgain = (): void => project.projectService.reloadProjects();
          const resolvedFileName = typescript.server.toNormalizedPath(file);
          const resolvedModule = {
            resolvedFileName,
            extension: typescript.Extension.Dts,
            isExternalLibraryImport: true,
          };
          return { ...result, resolvedModule };
        });
      return languageService;
    },
    onConfigurationChanged(config: ServerOptions) {
      const reload = startAgain;
      options = config;
      startAgain = undefined;
      reload?.();
    },
  };
};
