// The SDK's panic handler drops the message. A second build is linked with this function, which logs it, and
// sandbox/src/explain/stack_probes.rs has the handler call that first.
import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SuiteError } from "../../../core/errors.js";
import { statsOf } from "../../../io/optional-reads.js";
import { runTool, type ToolOptions } from "../cargo/compile/run-tool.js";
import { sha256 } from "../network.js";

const HOOK = "squall_log_panic";

const SOURCE = `#![no_std]
use core::fmt::{self, Write};
use core::panic::PanicInfo;

#[link(wasm_import_module = "x")]
extern "C" {
    #[link_name = "_"]
    fn log_from_linear_memory(text: u64, length: u64, values: u64, count: u64) -> u64;
}

struct Text([u8; 1024], usize);

impl Write for Text {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for (slot, byte) in self.0.iter_mut().skip(self.1).zip(text.bytes()) {
            *slot = byte;
            self.1 += 1;
        }
        Ok(())
    }
}

#[no_mangle]
pub extern "C" fn ${HOOK}(info: &PanicInfo) {
    let mut text = Text([0; 1024], 0);
    let _ = write!(text, "sq:p{}", info);
    let tagged = |number: usize| (number as u64) << 32 | 4;
    unsafe { log_from_linear_memory(tagged(text.0.as_ptr() as usize), tagged(text.1), tagged(0), tagged(0)) };
}

#[panic_handler]
fn stop(_: &PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}
`;

/** With LTO the object has a private copy of `core`, so it links whatever the contract's own LTO has left of that. */
const FLAGS = [
  "--edition=2021",
  "--crate-type=staticlib",
  // Newer compilers leave out LTO unless they also link.
  "--emit=obj,link",
  "-Clto",
  "-Ccodegen-units=1",
  "-Cpanic=abort",
  "-Copt-level=s",
];

async function rustc(args: readonly string[], options: ToolOptions): Promise<string> {
  const { isSuccess, stdout, stderr } = await runTool(process.env.RUSTC ?? "rustc", args, options);
  if (!isSuccess) throw new SuiteError(["rustc failed:", ...stderr].join("\n"), null);
  return stdout.join("\n");
}

/**
 * Compiles the hook into `folder`, and gives the compiler's arguments that link it.
 * @param options Their folder chooses the toolchain, which must be the contract's: a panic's layout is its own.
 */
export async function panicHookArguments(folder: string, triple: string, options: ToolOptions): Promise<string[]> {
  // Cargo does not watch the object, so another one must have another name.
  const digest = sha256([await rustc(["--version"], options), triple, ...FLAGS, SOURCE].join("\n")).toString("hex");
  const object = join(folder, `panic-hook-${digest.slice(0, 16)}.o`);
  if (!statsOf(object)) {
    mkdirSync(folder, { recursive: true });
    const draft = mkdtempSync(join(folder, "draft-"));
    try {
      writeFileSync(join(draft, "hook.rs"), SOURCE);
      await rustc([...FLAGS, `--target=${triple}`, `--out-dir=${draft}`, join(draft, "hook.rs")], options);
      renameSync(join(draft, "hook.o"), object);
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  }
  return [`-Clink-arg=${object}`, `-Clink-arg=--export=${HOOK}`];
}
