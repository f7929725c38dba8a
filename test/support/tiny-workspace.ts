// Workspaces whose crates pass for contracts and need no SDK, so that real Cargo reads and builds them in a moment.
import { join, relative } from "node:path";
import type { TestContext } from "node:test";
import { openBuilder } from "../../engine/chains/registry.js";
import type { BuildEvent } from "../../engine/protocol/events.js";
import { project } from "./project.js";

export const BUILDS = "target/wasm32v1-none/release";

/** Squall cannot know that `with_sdk` is off, and the compiler does. */
const CONTRACT = `
pub struct Contract;
#[cfg_attr(with_sdk, contractimpl)]
impl Contract {}
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }
`;

export const workspaceOf = (...members: string[]) =>
  `[workspace]\nresolver = "2"\nmembers = ${JSON.stringify(members)}\n[profile.release]\npanic = "abort"\n`;

/** Rust that needs a Wasm to compile, and has its bytes. The path is from the crate's folder. */
export const importing = (path: string, name = "code") =>
  `#[no_mangle]\npub extern "C" fn ${name}() -> *const u8 { include_bytes!("../${path}").as_ptr() }\n`;

export const inTests = (source: string) => `#[cfg(test)]\nmod test {\n${source}}\n`;

/** The files of a crate that is named after its folder. */
export function crate(
  folder: string,
  { source = "", manifest = "", isContract = true, name = folder.replace(/.*\//, "") } = {},
) {
  const library = isContract ? '[lib]\ncrate-type = ["cdylib"]\n' : "";
  return {
    [`${folder}/Cargo.toml`]: `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${library}${manifest}`,
    [`${folder}/src/lib.rs`]: `#![no_std]\n${isContract ? CONTRACT : ""}${source}`,
  };
}

export function tinyWorkspace(t: TestContext, files: Record<string, string | Uint8Array>) {
  const user = project(t, files);
  const short = (path: string) => relative(user.folder, path).replaceAll("\\", "/");

  /** Finds and builds what a run would, and says what happened. */
  async function find(
    paths = ["."],
    { packages = [] as string[], build = true, signal = undefined as AbortSignal | undefined } = {},
  ) {
    const events: BuildEvent[] = [];
    const errors: string[] = [];
    const builder = openBuilder({ onEvent: (event) => events.push(event), signal });
    const choice = { paths: paths.map((path) => join(user.folder, path)), packages };
    const targets = await builder.targetsOf(choice, build, ({ message }) => Promise.resolve(errors.push(message)));
    const [found] = events.filter((event) => event.type === "crates");
    return {
      targets,
      errors,
      groups: found.groups.map((group) => group.join(" ")),
      leftOut: found.leftOut.map(({ crate: name, reason }) => `${name}: ${reason}`),
      built: events.flatMap((event) => (event.type === "built" ? event.crate : [])),
      files: targets.map(({ file, others }) => [file, ...others].map(short)),
    };
  }
  return { ...user, find };
}

export function withVariables(t: TestContext, variables: Record<string, string>) {
  const before = { ...process.env };
  Object.assign(process.env, variables);
  t.after(() => {
    for (const name of Object.keys(variables)) Reflect.deleteProperty(process.env, name);
    Object.assign(process.env, before);
  });
}
