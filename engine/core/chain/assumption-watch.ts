// A case in which a call ran on a guess may have gone otherwise on the real state, so it cannot show that anything holds.
import type { Doubt } from "../../protocol/report.js";
import { isCalledByUser } from "../location.js";
import { isCostlyCase } from "../slips/transcript.js";

interface WatchedCase {
  /** The starting state comes before every case. */
  readonly index: number;
  /** Shrinking leaves a case midway, and what it plays then is no part of the search. */
  readonly play: { readonly isCurrent: boolean };
  assumed?: string;
}

/** Finds a search's first guess. A chain that may make one has a watch, and tells it of each while it is looking. */
export class AssumptionWatch {
  private present: WatchedCase | undefined;
  private earliest: WatchedCase | undefined;

  /** Whether to look into the call that is being made. Squall's own are so many that, like a costly check, it takes only some cases of them. */
  get isLooking(): boolean {
    const { present } = this;
    if (!present?.play.isCurrent || present.assumed !== undefined) return false;
    return isCostlyCase(Math.max(0, present.index)) || isCalledByUser();
  }

  beginCase(play: WatchedCase["play"], index = -1): void {
    const { earliest } = this;
    // Looking is slow, and a report keeps only the guess of the earliest case, whichever worker played that.
    this.present = { index, play, assumed: earliest && earliest.index < index ? earliest.assumed : undefined };
  }

  note(assumed: string | undefined): void {
    if (this.present?.play.isCurrent) this.present.assumed ??= assumed;
  }

  endCase(): Doubt[] {
    const { present, earliest } = this;
    this.present = undefined;
    if (present?.assumed === undefined) return [];
    if (!earliest || present.index < earliest.index) this.earliest = present;
    return [{ kind: "state_unknown", message: `nothing can hold, as ${restsOn(present.assumed)}` }];
  }
}

export const restsOn = (assumed: string): string => `a call ran on the assumption that ${assumed}`;
