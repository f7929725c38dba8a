// Keeps each violation on disk from when it is first seen, so that no stop or crash during its shrinking loses it.
import { readFileSync, rmSync } from "node:fs";
import type { Conclusion } from "../../core/search/investigation.js";
import type { Finding } from "../../protocol/report.js";
import { isUnsaved, type SavedFile, type Saving, writeRepro } from "./saved.js";

export class Drafts {
  private readonly written = new Map<Finding, SavedFile>();

  constructor(private readonly run: Omit<Saving, "findings">) {}

  /** Saves a finding that has not been shrunk. */
  save(draft: Finding): void {
    const file = this.write(draft);
    if (file?.isNew) this.written.set(draft, file);
  }

  /** Saves what came of a draft, and only then takes the draft away. */
  replace(draft: Finding | undefined, { finding, status }: Conclusion): void {
    const final = status === "confirmed" ? this.write(finding) : undefined;
    const earlier = draft && this.written.get(draft);
    const isSuperseded = final ? final.path !== earlier?.path : status === "unrepeatable";
    if (!earlier || !isSuperseded) return;
    try {
      // One that has been edited is the user's.
      if (readFileSync(earlier.path, "utf8") === earlier.text) rmSync(earlier.path);
    } catch {
      // It has been moved or deleted, or must stay. Either way nothing is lost.
    }
  }

  private write(finding: Finding): SavedFile | undefined {
    try {
      return isUnsaved(finding, this.run.replays) ? writeRepro(this.run, finding) : undefined;
    } catch {
      // The run tries again when it ends, and then says why it cannot.
      return undefined;
    }
  }
}
